package tui

func networksPane(*frame) *pane { return nil }
