package tui

func analyzePane(*frame) *pane { return nil }
