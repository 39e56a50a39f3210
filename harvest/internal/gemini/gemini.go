// Package gemini reads Gemini CLI.
package gemini

import (
	"path/filepath"
	"strings"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
)

const importDepth = 5

// Agent is Gemini CLI.
var Agent = agent.Agent{
	Name: "gemini",
	Patterns: []agent.Pattern{
		{Glob: "GEMINI.md", Place: agent.Nested, Format: agent.Rules, Imports: importDepth},
	},
	Files:       files,
	Transcripts: transcripts,
}

func root(env *agent.Env) string { return filepath.Join(env.Dir("GEMINI_CLI_HOME", ""), ".gemini") }

func files(env *agent.Env) []agent.File {
	found := env.Files(root(env), "GEMINI.md", agent.File{Format: agent.Rules, Imports: importDepth})
	eachFile(env, "memory/*.md", func(path, folder string) {
		found = append(found, agent.File{Path: path, Folder: folder, Format: agent.Memory})
	})
	return found
}

// eachFile visits the files that match a pattern in each project's folder, with that project's working folder.
func eachFile(env *agent.Env, pattern string, visit func(path, folder string)) {
	projects := filepath.Join(root(env), "tmp")
	folders := map[string]string{}
	for _, path := range env.Glob(projects, "*/"+pattern) {
		name := agent.Child(projects, path)
		if folders[name] == "" {
			folders[name] = folderOf(env, name)
		}
		visit(path, folders[name])
	}
}

// folderOf finds the working folder behind a name. Older versions use its SHA-256, and record it nowhere.
func folderOf(env *agent.Env, name string) string {
	if folder := strings.TrimSpace(env.Text(filepath.Join(root(env), "tmp", name, ".project_root"))); folder != "" {
		return folder
	}
	var listed []string
	for folder, slug := range env.JSON(filepath.Join(root(env), "projects.json")).Get("projects").Map() {
		if listed = append(listed, folder); slug.Str == name {
			return folder
		}
	}
	return env.Folder(name, func(folder string) string { return tree.ContentHash([]byte(folder)) }, listed...)
}
