// Package source turns a file's bytes into text within the stated limits, and
// gives every reader one way to say where a file is wrong.
package source

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Error is a fault in a user's file. By convention Message gives the cause,
// then a semicolon, then the remedy.
type Error struct {
	File    string
	Line    int // 0 when the fault belongs to no one line
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Errorf returns an Error at the given line of a file.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

// Suggest returns the remedy for a name that is not among the known ones: the
// nearest of them if it is a likely slip, otherwise a list.
func Suggest(name string, known []string) string {
	nearest, least := "", min(len(name)/3+1, len(name)-1, 4)+1
	for _, candidate := range known {
		if max(len(name)-len(candidate), len(candidate)-len(name)) >= least || len(name) > 200 {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	if nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + List(known)
}

// List joins names for a message, and counts those past the first dozen.
func List(names []string) string {
	const most = 12
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = Short(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// Short cuts a value to a length that a message can quote.
func Short(value string) string {
	short := fmt.Sprintf("%.60s", value)
	if len(short) < len(value) {
		return short + "…"
	}
	return value
}
