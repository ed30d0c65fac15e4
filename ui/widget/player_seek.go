package widget

// Seek pauses on a frame.
func (p *Player) Seek(at int) { p.At, p.paused = Clamp(at, 0, p.Length-1), true }
