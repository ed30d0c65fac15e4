package main

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/umeval/umeval/model/reference"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"umeval": main})
}

// TestScripts runs the whole program on the scripts in ui/cli/testdata. One that
// starts with the command "reference" finds the shared data in $DATA.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("ui", "cli", "testdata"),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"reference": func(ts *testscript.TestScript, _ bool, _ []string) {
				data, err := reference.Dir()
				if err != nil && os.Getenv("CI") == "" {
					ts.Value(testingKey{}).(testscript.T).Skip(err)
				}
				ts.Check(err)
				ts.Setenv("DATA", data)
			},
		},
		Setup: func(env *testscript.Env) error {
			env.Values[testingKey{}] = env.T()
			return nil
		},
	})
}

type testingKey struct{}

// layers lists the parts of the program. Each may import only those before it, and itself.
var layers = []string{"fixtures", "model", "engine", "ui/view", "ui/export", "ui/job", "ui/jobs", "ui/cli", "ui/widget", "ui/tui", "ui/quietstart", "."}

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return dir == layer || strings.HasPrefix(dir, layer+"/") })
}

func TestImportsRunOneWay(t *testing.T) {
	reference.Must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if path != "." && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		pkg, _ := build.ImportDir(path, 0) // a folder without Go files imports nothing
		for _, imported := range pkg.Imports {
			if reason := forbidden(filepath.ToSlash(path), imported); reason != "" {
				t.Errorf("%s imports %s: %s", path, imported, reason)
			}
		}
		return nil
	}))
}

func forbidden(dir, imported string) string {
	own, isOwn := strings.CutPrefix(imported, "github.com/umeval/umeval/")
	layer := layerOf(dir)
	switch {
	case layer < 0:
		return "the package is in no layer"
	case isOwn && layerOf(own) > layer:
		return "imports run one way"
	case own == "model/reference":
		return "only tests may"
	case layer <= layerOf("engine") && dir != "model/reference" && (imported == "os" || strings.Contains(imported, "charmbracelet")):
		return "model and engine know neither files nor terminals"
	case dir == "ui/widget" && own == "ui/jobs":
		return "widgets know no particular job"
	case dir == "ui/quietstart" && imported != "os":
		return "it must initialise before Lip Gloss"
	case imported == "os/exec" && dir != "ui/jobs":
		return "only ui/jobs starts programs"
	case imported == "net" || strings.HasPrefix(imported, "net/") && imported != "net/url":
		return "umeval never uses the network"
	}
	return ""
}
