package tui

import "testing"

func TestArrowsMoveThePointAlongThePowerCurve(t *testing.T) {
	s := start(t).shows("You need 126 participants (63 a group)", "crossed", "0.8")
	s.press("left").shows("62 a group", "under-powered").press("right", "right").shows("64 a group").hides("under-powered")
	s.press("c").shows("umeval power --n 64 --omega2 0.06")
}

func TestOneKeyGivesChinsSizes(t *testing.T) {
	start(t, "m").shows("390 a group", "small").press("m").shows("63 a group").press("m").shows("24 a group", "large")
}

func TestEachOfTheThreeCanBeSolvedFor(t *testing.T) {
	start(t, "u").shows("chance of finding").press("u").shows("less for any smaller").press("u").shows("You need")
}
