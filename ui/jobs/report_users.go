package jobs

import (
	"slices"

	"github.com/umeval/umeval/ui/view"
)

// Publishable is the Page for a report, in which users have numbers in place of their ids.
func (r UsersResult) Publishable() view.Page {
	p := r.Page()
	i := slices.IndexFunc(p.Tables, func(t view.Table) bool { return t.Name == "users" })
	if i < 0 {
		return p
	}
	t, numbers := &p.Tables[i], map[string]int{}
	t.Columns[0], t.Caption = view.Count("user"), "Users are renumbered."
	for row, session := range r.Study.Sessions {
		if numbers[session.User] == 0 {
			numbers[session.User] = len(numbers) + 1
		}
		t.Rows[row][0] = view.Int(numbers[session.User])
	}
	return p
}
