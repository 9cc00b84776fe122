package automatic

import (
	"os"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/process"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/zerocopy"
)

// Limits on the files that one event reads.
const (
	maxFileBytes  = 1 << 20 // the prefix of a larger file is still parsed
	maxTotalBytes = 32 << 20
)

// readFiles returns the secrets of each indexed file that has any. It reads them afresh, but parses only
// the files that have changed: for the others, the index has the byte range of each secret.
func readFiles(env process.Env, cfg config.Config, dir string) (sources []Source) {
	policy := secretpath.New(env, cfg)
	index := pathindex.Load(env, policy, dir)
	hasChanged := false
	for i, totalBytes := 0, 0; i < len(index.Files) && totalBytes < maxTotalBytes; i++ { // Include extends index.Files
		file := &index.Files[i]
		info, err := os.Stat(file.Path)
		if err != nil || !info.Mode().IsRegular() || cfg.AllowsPath(file.Path) {
			continue
		}
		stamp := pathindex.NewStamp(info)
		if stamp.Matches(file.Stamp) && len(file.Locations) == 0 {
			continue
		}
		data, err := filesystem.ReadStatted(file.Path, info, maxFileBytes)
		if totalBytes += len(data); data == nil && err != nil {
			continue
		}
		secrets, ok := sliceSecrets(zerocopy.String(data), file.Locations)
		if !ok || !stamp.Matches(file.Stamp) {
			secrets, hasChanged = extractSecrets(policy, *file, data), true
			file.Stamp, file.Includes = stamp, listIncludes(env, policy, *file, data)
			if file.Locations, ok = locateSecrets(zerocopy.String(data), secrets); !ok {
				file.Stamp = pathindex.Stamp{}
			}
		}
		if len(secrets) > 0 {
			sources = append(sources, Source{file.Path, secrets})
		}
		for _, path := range file.Includes {
			index.Include(path)
		}
	}
	index.Save(hasChanged)
	return sources
}

func sliceSecrets(text string, locations []pathindex.Location) (secrets collection, ok bool) {
	secrets = make(collection, len(locations))
	for i, l := range locations {
		if l.Start < 0 || l.Start > l.End || l.End > len(text) {
			return nil, false
		}
		secrets[i] = secret{l.Name, text[l.Start:l.End], l.IsPart}
	}
	return secrets, true
}

// locateSecrets fails if a secret does not occur verbatim, because it is escaped or encoded.
func locateSecrets(text string, secrets collection) (locations []pathindex.Location, ok bool) {
	const maxRestarts = 64 // each costs a pass over text
	start, restartCount := 0, 0
	for _, s := range secrets {
		offset := strings.Index(text[start:], s.value)
		if offset < 0 {
			start, offset, restartCount = 0, strings.Index(text, s.value), restartCount+1
		}
		if offset < 0 || restartCount > maxRestarts {
			return nil, false
		}
		start += offset
		locations = append(locations, pathindex.Location{Name: s.name, Start: start, End: start + len(s.value), IsPart: s.isPart})
	}
	return locations, true
}
