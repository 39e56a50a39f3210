package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addNegations gives each switch of a command its opposite, as Git does: --no-json for --json, and --stage for --no-stage.
func addNegations(cmd *cobra.Command) {
	flags := cmd.Flags()
	add := func(name string, set func(on bool) error) {
		if flags.Lookup(name) == nil {
			flags.BoolFunc(name, "", func(value string) error {
				on, err := strconv.ParseBool(value)
				if err != nil {
					return err
				}
				return set(on)
			})
			flags.Lookup(name).Hidden = true
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		opposite, isNegative := strings.CutPrefix(flag.Name, "no-")
		if !isNegative {
			opposite = "no-" + flag.Name
		}
		if flag.Value.Type() == "bool" && !flag.Hidden {
			add(opposite, func(on bool) error {
				err := flags.Set(flag.Name, strconv.FormatBool(!on))
				flag.Changed = !on || len(flag.Annotations) == 0 // a switch that is off excludes no other of its group
				return err
			})
		}
	})
	add("no-color", func(bool) error { return flags.Set("color", "never") })
}
