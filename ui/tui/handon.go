package tui

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/umeval/umeval/ui/export"
)

// handOn opens what one job made as another's input, and reports whether it did.
// It goes through a new file, so that a saved study and the command line can name it.
func (f *frame) handOn(write func(io.Writer) error, file, jobName, field string) bool {
	if write == nil {
		f.fail(errors.New("there is no finished result to open; wait for the run, or correct its settings"))
		return false
	}
	path, ending := file, filepath.Ext(file)
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(file, ending), n, ending)
	}
	if !f.wrote(path, export.WriteFile(path, write)) {
		return false
	}
	t := f.show(jobName)
	for _, stale := range t.task.Setup().Fields() { // those were for another file
		t.task.Reset(stale.Name)
	}
	t.set(field, path)
	return true
}

// attachment returns what writes one of the result's files, or nil if it has none or is from earlier settings.
func (t *tab) attachment(name string) func(io.Writer) error {
	for _, a := range t.runner.Outcome.Page.Attachments {
		if a.Name == name && t.runner.Outcome.Command == t.task.Command() {
			return a.Write
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
