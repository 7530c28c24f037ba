package modules

import (
	"fmt"
	"sync"
)

// downloads bounds how many are under way, and how many there are in all.
type downloads struct {
	slots chan struct{}
	// report may be nil.
	report func(Progress)

	mutex          sync.Mutex
	started, ended int
}

// start waits for a download's turn. Call end unless it fails.
func (d *downloads) start(name string) error {
	d.mutex.Lock()
	if d.started == maxDownloads {
		d.mutex.Unlock()
		return fmt.Errorf("the limit of %d downloads in one run was reached", maxDownloads)
	}
	d.started++
	d.tell(Progress{Name: name, IsStart: true})
	d.mutex.Unlock()
	d.slots <- struct{}{}
	return nil
}

func (d *downloads) end(name string) {
	<-d.slots
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.ended++
	d.tell(Progress{Name: name})
}

func (d *downloads) tell(progress Progress) {
	if d.report != nil {
		progress.Started = d.started
		progress.Ended = d.ended
		d.report(progress)
	}
}
