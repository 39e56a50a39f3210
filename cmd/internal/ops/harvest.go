package ops

import (
	"context"

	"git-docmancer/harvest"
)

// Harvest reads what the agents wrote into memory. The options' projects may be named as for Open.
func (w *Workspace) Harvest(ctx context.Context, options harvest.Options) (harvest.Report, error) {
	named := options.Projects
	options.Here, options.Projects = w.Place, nil
	for _, name := range named {
		other, err := Open(ctx, name)
		if err != nil {
			return harvest.Report{}, err
		}
		options.Projects = append(options.Projects, other.Folder)
	}
	return harvest.Run(ctx, options)
}
