package tui

func feedbackPane(*frame) *pane { return nil }
