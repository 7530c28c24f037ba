package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestPositions(t *testing.T) {
	file := New("a.tf", []byte("one\r\né two\n"))
	at, ok := file.Range(0, 100).Find("two")
	if !ok || at.String() != "a.tf:2" || at.Column() != 3 || file.Line(1) != "one" {
		t.Errorf("got %v column %d, first line %q", at, at.Column(), file.Line(1))
	}
}

func TestReadRefusesWhatIsNoFile(t *testing.T) {
	dir := t.TempDir()
	if _, err := Read(dir); err == nil || err.Error() != dir+": not a regular file" {
		t.Errorf("folder: %v", err)
	}
	if _, err := Read(filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
}

func TestColumnsCountCharactersOnALongLine(t *testing.T) {
	const repeats = 3 * characterStride
	file := New("long", []byte("é\r\n"+strings.Repeat("a€", repeats)+"\r\nlast"))
	for i := range repeats {
		start := len("é\r\n") + i*len("a€")
		at := file.Range(start, start)
		if at.Column() != 2*i+1 || len(at.WholeLine().Bytes()) != repeats*len("a€") {
			t.Fatalf("at byte %d, got column %d in a line of %d bytes", start, at.Column(), len(at.WholeLine().Bytes()))
		}
	}
}
