package cli

import "github.com/spf13/cobra"

// studyCommands returns the commands that work on a whole study rather than one job.
func studyCommands() []*cobra.Command {
	return []*cobra.Command{reportCommand(), exampleCommand()}
}
