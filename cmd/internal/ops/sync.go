package ops

import (
	"context"

	"git-docmancer/harvest"
	"git-docmancer/journal/exchange"
)

// Sync exchanges memory with a remote.
func (w *Workspace) Sync(ctx context.Context, options exchange.Options) (exchange.Report, error) {
	options.Here, options.Keeper = w.Place, harvest.Keeper{Place: w.Place}
	return exchange.Sync(ctx, options)
}

// CreateBackup writes the store, and the evidence if that is wanted, to a new file.
func (w *Workspace) CreateBackup(ctx context.Context, file string, withEvidence bool) (exchange.Backup, error) {
	return exchange.CreateBackup(ctx, w.Place, harvest.Keeper{Place: w.Place}, file, withEvidence, w.DryRun)
}

// RestoreBackup merges a backup into memory. A dry run only verifies it.
func (w *Workspace) RestoreBackup(ctx context.Context, file string) (exchange.Backup, error) {
	if w.DryRun {
		return exchange.VerifyBackup(ctx, file)
	}
	return exchange.RestoreBackup(ctx, w.Place, harvest.Keeper{Place: w.Place}, file)
}
