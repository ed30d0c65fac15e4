package tui

func metricsPane(f *frame) *pane { return &pane{name: "Metrics", tabs: []*tab{usersTab(f)}} }

func usersTab(f *frame) *tab {
	t := f.newTab("users")
	t.about = "Precision is the share of what a user saved that was right; recall is the share of what was wanted " +
		"that they found. The other columns are their own ratings. Means hide people, so look at each."
	t.showing = "users"
	return t
}
