package estate

import (
	"maps"
)

// A Summary is what remains of a root's links once its deployment is let go.
type Summary struct {
	Root    Root
	entries []*published
	asked   map[Question]Answer
}

// readings returns one entry for each role or target that the root uses, and whose creator gave it its name.
func (l *Links) readings() []Entry {
	type reading struct {
		name  string
		giver Root
	}
	isGiven := map[reading]bool{}
	for text, giver := range l.givers {
		isGiven[reading{ShortName(text), giver}] = true
	}
	var entries []Entry
	for _, entry := range l.found {
		if name := ShortName(l.Import(entry.Value)); isGiven[reading{name, entry.Root}] {
			entries = append(entries, Entry{Kind: Reading, Name: l.Export(name), Definer: entry.Root})
		}
	}
	return entries
}

// Summarise publishes some entries, and all that the root offers.
func (l *Links) Summarise(entries []Entry) *Summary {
	for _, offer := range l.offers {
		entries = append(entries, offer()...)
	}
	entries = append(entries, l.readings()...)
	summary := &Summary{Root: l.Root, asked: maps.Clone(l.asked)}
	for _, entry := range entries {
		entry.Root = l.Root
		summary.entries = append(summary.entries, publish(entry))
	}
	return summary
}
