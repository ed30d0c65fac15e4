package tui

func simulatePane(*frame) *pane { return nil }
