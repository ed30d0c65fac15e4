// Package export writes Pages to files: figures, and the report. It knows no job.
package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// WriteFile replaces a file with what write produces, in one step: after any
// failure or interrupt the file is either whole or as it was.
func WriteFile(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := replace(path, &content); err != nil {
		steps := strings.Split(err.Error(), ": ") // all but the last are about a temporary file
		return fmt.Errorf("cannot write %s (%s); check that the folder exists, can be written to and has room", path, steps[len(steps)-1])
	}
	return nil
}

func replace(path string, content *bytes.Buffer) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		// A new file is made empty first, so that it gets the user's usual
		// permissions rather than a temporary file's private ones.
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			return err
		}
		if err := replace(path, content); err != nil {
			return errors.Join(err, os.Remove(path))
		}
		return nil
	case !info.Mode().IsRegular(): // /dev/null, a named pipe
		return os.WriteFile(path, content.Bytes(), 0o666)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, content)
}
