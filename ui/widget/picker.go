package widget

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/umeval/umeval/ui/view"
)

// Picker chooses from a list, which typing narrows.
type Picker struct {
	title  string
	editor *input
	cursor Cursor
	items  []string
	list   func(typed string) []string
	accept func(item string) (done bool, then func())
	ticked *[]string // nil unless several can be chosen
}

// NewPicker returns a picker of one item, which starts on the current one.
func NewPicker(title string, items []string, current string, accept func(string)) *Picker {
	p := &Picker{title: title, editor: newInput(""), items: items, cursor: Cursor{At: max(0, slices.Index(items, current))}}
	p.list = func(typed string) []string { return containing(items, typed) }
	p.accept = func(item string) (bool, func()) { return item != "", func() { accept(item) } }
	return p
}

// NewMultiPicker returns a picker of any number of items, kept in the order of ticking.
func NewMultiPicker(title string, items, current []string, accept func([]string)) *Picker {
	p, ticked := NewPicker(title, items, "", nil), slices.Clone(current)
	for _, item := range current {
		if !slices.Contains(items, item) { // so that it can be unticked
			return NewMultiPicker(title, append(slices.Clone(items), item), current, accept)
		}
	}
	p.ticked = &ticked
	p.accept = func(item string) (bool, func()) {
		if len(ticked)+len(current) == 0 && item != "" { // enter alone chooses one
			ticked = []string{item}
		}
		return true, func() { accept(ticked) }
	}
	return p
}

// NewFilePicker returns a picker that walks folders from dir, and takes a typed
// path too. With folders set it chooses a folder, by its "./" entry.
func NewFilePicker(title, dir string, folders bool, accept func(string)) *Picker {
	p := &Picker{title: title}
	p.list = func(typed string) []string { return entries(typed, folders) }
	walk := func(dir string) {
		if dir = filepath.Clean(dir); dir == "." {
			dir = ""
		} else if !strings.HasSuffix(dir, separator) {
			dir += separator
		}
		p.editor, p.items, p.cursor = newInput(dir), p.list(dir), Cursor{}
	}
	p.accept = func(item string) (bool, func()) {
		dir, name := splitTyped(p.editor.text())
		path := filepath.Join(dir, cmp.Or(item, name))
		if strings.HasSuffix(item, separator) && item != "."+separator {
			walk(path)
			return false, nil
		}
		return path != "", func() { accept(path) }
	}
	walk(dir)
	return p
}

const separator = string(filepath.Separator)

// ExpandHome replaces a leading ~ with the user's folder, as a shell would.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return home + path[1:]
	}
	return path
}

// splitTyped parts a typed path into its folder and its last name. A whole path
// typed or pasted after the folder on show replaces that folder.
func splitTyped(typed string) (dir, name string) {
	for at := len(typed) - 1; at > 1; at-- { // from 2, since a Windows share starts with two separators
		if rest := ExpandHome(strings.Trim(typed[at:], `"'`)); os.IsPathSeparator(typed[at-1]) && filepath.IsAbs(rest) {
			return filepath.Split(rest)
		}
	}
	return filepath.Split(ExpandHome(strings.Trim(typed, `"'`)))
}

// entries lists what a typed path may go on to name. A folder that cannot be read is empty.
func entries(typed string, onlyFolders bool) []string {
	dir, start := splitTyped(typed)
	folders, files := []string{".." + separator}, []string(nil)
	if onlyFolders {
		folders = []string{"." + separator, ".." + separator}
	}
	found, _ := os.ReadDir(cmp.Or(dir, "."))
	for _, entry := range found {
		isFolder := entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			info, err := os.Stat(filepath.Join(dir, entry.Name()))
			isFolder = err == nil && info.IsDir()
		}
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") && !strings.HasPrefix(start, "."):
		case isFolder:
			folders = append(folders, name+separator)
		case !onlyFolders:
			files = append(files, name)
		}
	}
	return containing(append(folders, files...), start)
}

// containing returns the items that hold a text, an exact match first.
func containing(items []string, text string) []string {
	var found []string
	for _, item := range items {
		if strings.TrimSuffix(item, separator) == text {
			found = slices.Insert(found, 0, item)
		} else if strings.Contains(strings.ToLower(item), strings.ToLower(text)) {
			found = append(found, item)
		}
	}
	return found
}

// Title implements Dialog.
func (p *Picker) Title() string { return p.title }

// Actions implements View.
func (p *Picker) Actions() []Action {
	actions := []Action{
		On("↑↓", "move", func() { p.cursor.Move(-1, len(p.items)) }, "up"), Also(func() { p.cursor.Move(1, len(p.items)) }, "down"),
		Also(func() { p.cursor.Move(-10, len(p.items)) }, "pgup"), Also(func() { p.cursor.Move(10, len(p.items)) }, "pgdown"),
	}
	if p.ticked != nil {
		actions = append(actions, On("space", "tick", p.tick, " "))
	}
	return append(actions, typingActions()[:2]...)
}

func (p *Picker) current() string {
	if len(p.items) == 0 {
		return ""
	}
	return p.items[p.cursor.At]
}

func (p *Picker) tick() {
	if i := slices.Index(*p.ticked, p.current()); i >= 0 {
		*p.ticked = slices.Delete(*p.ticked, i, i+1)
	} else if p.current() != "" {
		*p.ticked = append(*p.ticked, p.current())
	}
}

// Type implements Dialog.
func (p *Picker) Type(msg tea.KeyMsg) (bool, func()) {
	switch {
	case msg.Type == tea.KeyEsc:
		return true, nil
	case msg.Type == tea.KeyEnter:
		return p.accept(p.current())
	case !Dispatch(p.Actions(), msg):
		p.editor.update(msg)
		p.items, p.cursor = p.list(p.editor.text()), Cursor{}
	}
	return false, nil
}

// Render implements View.
func (p *Picker) Render(width, height int) string {
	lines := []string{p.editor.render(width)}
	if p.editor.text() == "" {
		lines[0] = p.editor.render(2) + Muted.Paint("type to narrow the list")
	}
	from, to := p.cursor.Window(len(p.items), min(height-1, 16))
	for i := from; i < to; i++ {
		item, role := view.Plain(p.items[i]), Normal
		if p.ticked != nil && slices.Contains(*p.ticked, p.items[i]) {
			item = "[x] " + item
		} else if p.ticked != nil {
			item = "[ ] " + item
		}
		if i == p.cursor.At {
			role = Accent
		}
		lines = append(lines, Marker(i == p.cursor.At)+role.Paint(item))
	}
	if len(p.items) == 0 {
		lines = append(lines, Muted.Paint("  Nothing matches."))
	}
	return strings.Join(lines, "\n")
}
