package git

import (
	"context"
	"errors"
	"strings"
)

// Config returns the settings whose keys match pattern, with Git's scopes and
// includes applied. Sections and names are in lower case. Each key has all its
// values, of which the last has the highest precedence.
func (r *Repo) Config(ctx context.Context, pattern string) (map[string][]string, error) {
	out, err := r.Output(ctx, "config", "-z", "--get-regexp", pattern)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	settings := map[string][]string{}
	for _, record := range records(out, "\x00") {
		key, value, assigned := strings.Cut(record, "\n")
		if !assigned {
			value = "true"
		}
		settings[key] = append(settings[key], value)
	}
	return settings, nil
}

// SetGlobal sets a key in the user's own configuration, or for "" takes it out.
func SetGlobal(ctx context.Context, key, value string) error {
	if value != "" {
		_, err := Guest("").Output(ctx, "config", "--global", "--replace-all", "--", key, value)
		return err
	}
	const notSet = 5
	_, err := Guest("").Output(ctx, "config", "--global", "--unset-all", "--", key)
	if failed, ok := errors.AsType[*Error](err); ok && failed.Status == notSet {
		return nil
	}
	return err
}
