package tui

func (f *frame) reportOptions() []option { return nil }
