package study

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/umeval/umeval/model/source"
)

// maxBytes bounds a study file, which holds settings and never data.
const maxBytes = 1 << 20

// Read reads a study file, which must be UTF-8 (see source.Text).
func Read(r io.Reader, name string) (*Study, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, source.Errorf(name, 0, "the file is over the limit of 1 MiB for a study; check that it is a study file and not data")
	}
	text := strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") + "\n"
	rd := reader{study: &Study{Name: name}, text: text, line: 1, parser: unstable.Parser{KeepComments: true}}
	rd.pending = &rd.study.preamble
	rd.parser.Reset([]byte(text))
	for rd.parser.NextExpression() {
		if err := rd.expression(rd.parser.Expression()); err != nil {
			return nil, err
		}
	}
	if parseError, ok := errors.AsType[*unstable.ParserError](rd.parser.Error()); ok {
		line := rd.parser.Shape(rd.parser.Range(parseError.Highlight)).Start.Line
		return nil, source.Errorf(name, line, `this is not TOML (%s); write key = value, with text in straight quotes and a path as 'C:\data\x.csv'`, parseError.Message)
	}
	rd.cut(len(text))
	return rd.study, rd.checkFormat()
}

// reader shares the text out among the sections and entries, so that Write can put it back.
type reader struct {
	study   *Study
	parser  unstable.Parser
	text    string
	from    int     // where the text not yet shared out starts
	line    int     // the line at from
	pending *string // who gets that text
	format  *Entry
}

// cut ends the pending piece of text at an offset.
func (rd *reader) cut(offset int) {
	*rd.pending += rd.text[rd.from:offset]
	rd.line += strings.Count(rd.text[rd.from:offset], "\n")
	rd.from = offset
}

func (rd *reader) expression(node *unstable.Node) error {
	if node.Kind == unstable.Comment {
		return nil
	}
	var parts []string
	start := 0
	for key := node.Key(); key.Next(); {
		parts, start = append(parts, string(key.Node().Data)), int(key.Node().Raw.Offset)
	}
	name := strings.ToLower(strings.Join(parts, "."))
	rd.cut(strings.LastIndexByte(rd.text[:start], '\n') + 1)
	switch node.Kind {
	case unstable.KeyValue:
		return rd.keyValue(strings.ReplaceAll(name, "_", "-"), node)
	case unstable.ArrayTable:
		return rd.errorf("a section cannot repeat; write [%s] with single brackets", name)
	}
	if first := rd.study.Section(name); first != nil {
		return rd.errorf("section [%s] is also on line %d; merge the two", name, first.Line)
	}
	section := &Section{Name: name, Line: rd.line}
	rd.study.Sections = append(rd.study.Sections, section)
	rd.pending = &section.text
	return nil
}

func (rd *reader) keyValue(key string, node *unstable.Node) error {
	e := &Entry{Key: key, Line: rd.line, Array: node.Value().Kind == unstable.Array}
	if !e.collect(node.Value(), true) {
		return rd.errorf("%q holds a table or a nested array; give it one value or a flat array", key)
	}
	if len(rd.study.Sections) == 0 {
		if key != "format" {
			return rd.errorf("%q is outside any section; move it under a heading such as [power]", key)
		}
		rd.format = e
		return nil
	}
	section := rd.study.Sections[len(rd.study.Sections)-1]
	if first := section.Entry(key); first != nil {
		return rd.errorf("%q is also set on line %d; keep one", key, first.Line)
	}
	section.Entries = append(section.Entries, e)
	if comment := node.Next(); comment.Valid() {
		e.note = " " + string(comment.Data)
	}
	end := int(node.Raw.Offset + node.Raw.Length)
	rd.pending = &e.text
	rd.cut(end + strings.IndexByte(rd.text[end:], '\n') + 1)
	rd.pending = &e.below
	return nil
}

// collect appends a value, or an array's elements, and reports whether all are plain.
func (e *Entry) collect(value *unstable.Node, top bool) bool {
	switch value.Kind {
	case unstable.Comment:
	case unstable.InlineTable:
		return false
	case unstable.Array:
		for element := value.Children(); top && element.Next(); {
			top = e.collect(element.Node(), false)
		}
		return top
	case unstable.Integer, unstable.Float:
		e.Values = append(e.Values, strings.ReplaceAll(string(value.Data), "_", ""))
	default:
		e.Values = append(e.Values, string(value.Data))
	}
	return true
}

func (rd *reader) checkFormat() error {
	switch {
	case rd.format == nil:
		return source.Errorf(rd.study.Name, 1, `there is no format line; start a study file with "format = %d"`, Format)
	case !slices.Equal(rd.format.Values, []string{strconv.Itoa(Format)}):
		return source.Errorf(rd.study.Name, rd.format.Line, "this release reads format %d, not %s; use a newer umeval", Format, strings.Join(rd.format.Values, ""))
	}
	return nil
}

func (rd *reader) errorf(format string, args ...any) error {
	return source.Errorf(rd.study.Name, rd.line, format, args...)
}
