package tui

func analyzePane(f *frame) *pane { return &pane{name: "Analyze", tabs: []*tab{f.newTab("analyze")}} }
