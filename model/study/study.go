// Package study reads and writes study files: TOML with a section for each job.
// It knows no job, so values stay text, and it keeps the user's comments and
// order through an edit.
package study

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Format is the version of the study file that this release reads and writes.
const Format = 1

// Study is a study file.
type Study struct {
	Name     string     // the file, for messages
	Sections []*Section // in the file's order
	preamble string     // the text before the first section, which holds the format
}

// Section holds one job's settings.
type Section struct {
	Name    string // "power", "bn.query"
	Line    int
	Entries []*Entry
	text    string // the heading as written, with the comments under it
}

// Entry is one setting: a single value, or the elements of an array.
type Entry struct {
	Key    string
	Values []string
	Array  bool
	Line   int
	text   string // as written
	note   string // the comment at the end of its line
	below  string // the comments and blank lines that follow
}

// Shape says how Set writes values.
type Shape int

// The shapes of a value.
const (
	Text    Shape = iota // a quoted string
	Literal              // a number or a boolean
	Array                // an array of strings
)

// New returns a study with no sections.
func New(name string) *Study {
	return &Study{Name: name, preamble: "format = " + strconv.Itoa(Format) + "\n"}
}

// Section returns the named section, or nil.
func (s *Study) Section(name string) *Section {
	if i := slices.IndexFunc(s.Sections, func(section *Section) bool { return section.Name == name }); i >= 0 {
		return s.Sections[i]
	}
	return nil
}

// Add returns the named section, which it appends if there is none.
func (s *Study) Add(name string) *Section {
	if s.Section(name) == nil {
		s.Sections = append(s.Sections, &Section{Name: name, text: "\n[" + name + "]\n"})
	}
	return s.Section(name)
}

// Entry returns the setting with a key, or nil.
func (s *Section) Entry(key string) *Entry {
	if i := slices.IndexFunc(s.Entries, func(e *Entry) bool { return e.Key == key }); i >= 0 {
		return s.Entries[i]
	}
	return nil
}

// Set gives a key its values, leaving its line untouched if it has them already.
func (s *Section) Set(key string, values []string, shape Shape) error {
	e := s.Entry(key)
	if e == nil {
		e = &Entry{Key: key}
		if n := len(s.Entries); n > 0 { // what follows the last entry introduces the next section
			e.below, s.Entries[n-1].below = s.Entries[n-1].below, ""
		}
		s.Entries = append(s.Entries, e)
	}
	if e.text != "" && slices.Equal(e.Values, values) {
		return nil
	}
	line, err := encode(key, values, shape)
	e.Values, e.Array, e.text = values, shape == Array, strings.TrimSuffix(string(line), "\n")+e.note+"\n"
	return err
}

func encode(key string, values []string, shape Shape) ([]byte, error) {
	single := strings.Join(values, "")
	switch {
	case shape == Array:
		return toml.Marshal(map[string][]string{key: values})
	case shape == Literal && single != "":
		return []byte(key + " = " + single), nil
	}
	return toml.Marshal(map[string]string{key: single})
}

// Remove deletes a setting, and keeps the comments around it.
func (s *Section) Remove(key string) {
	i := slices.IndexFunc(s.Entries, func(e *Entry) bool { return e.Key == key })
	if i < 0 {
		return
	}
	kept := s.Entries[i].below
	if note := strings.TrimSpace(s.Entries[i].note); note != "" {
		kept = note + "\n" + kept
	}
	if i == 0 {
		s.text += kept
	} else {
		s.Entries[i-1].below += kept
	}
	s.Entries = slices.Delete(s.Entries, i, i+1)
}

// Write writes the study as TOML.
func (s *Study) Write(w io.Writer) error {
	var text strings.Builder
	text.WriteString(s.preamble)
	for _, section := range s.Sections {
		text.WriteString(section.text)
		for _, e := range section.Entries {
			text.WriteString(e.text + e.below)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
