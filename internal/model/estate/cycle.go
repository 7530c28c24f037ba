package estate

import "slices"

// findCycles gives the roots that can each reach the others a number in common. Any other root has zero.
// It is Tarjan's search for strongly connected components.
func findCycles(edges map[Root][]Root) map[Root]int {
	cycles := map[Root]int{}
	// order says when each root was reached. Open has those that are in no finished component.
	order := map[Root]int{}
	var open []Root
	var visit func(Root) int
	visit = func(root Root) (earliest int) {
		order[root] = len(order) + 1
		earliest = order[root]
		start := len(open)
		open = append(open, root)
		for _, next := range edges[root] {
			_, isFinished := cycles[next]
			switch {
			case order[next] == 0:
				earliest = min(earliest, visit(next))
			case !isFinished:
				earliest = min(earliest, order[next])
			}
		}
		if earliest == order[root] {
			number := 0
			if len(open)-start > 1 {
				number = order[root]
			}
			for _, member := range open[start:] {
				cycles[member] = number
			}
			open = slices.Delete(open, start, len(open))
		}
		return earliest
	}
	for root := range edges {
		if order[root] == 0 {
			visit(root)
		}
	}
	return cycles
}
