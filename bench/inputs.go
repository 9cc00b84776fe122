package main

import (
	"bytes"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"secrets-guard/internal/fakesecret"
)

// An inputFunc generates a deterministic input when its row runs.
type inputFunc func() ([]byte, error)

const (
	pipeline      = `cd web && NODE_ENV=test npm run build 2>&1 | grep -v "^warn" | tail -n 40; cat package.json`
	prefixedToken = "acme_live_key_v2_{{alnum:12}}"
	keyHeader     = "-----BEGIN " + "PRIVATE KEY-----\n"
)

func literal(s string) inputFunc { return func() ([]byte, error) { return []byte(s), nil } }

func join(parts ...inputFunc) inputFunc {
	return func() (all []byte, err error) {
		for _, part := range parts {
			data, err := part()
			if err != nil {
				return nil, err
			}
			all = append(all, data...)
		}
		return all, nil
	}
}

func removeNewlines(t inputFunc) inputFunc {
	return func() ([]byte, error) {
		data, err := t()
		return bytes.ReplaceAll(data, []byte("\n"), nil), err
	}
}

// generateLines generates at least size bytes from templates, in random order so that a branch predictor
// cannot learn them. The output repeats after 1 MB.
func generateLines(size int, templates ...string) inputFunc {
	return func() ([]byte, error) {
		var block []byte
		for i := 0; len(block) < min(size, mB); i++ {
			seed := strconv.Itoa(i)
			pick, _ := strconv.Atoi(fakesecret.Text(fakesecret.Digits, 4, seed))
			block = append(block, fakesecret.Expand(templates[pick%len(templates)], seed)+"\n"...)
		}
		return bytes.Repeat(block, (size+len(block)-1)/len(block)), nil
	}
}

func generateLogs(size int) inputFunc {
	const at = "2026-03-14T09:26:53.{{digits:3}}Z "
	return generateLines(size,
		at+"INFO  http GET /api/v2/orders/{{digits:6}}?page=2 status=200 bytes={{digits:4}} request_id={{uuid}}",
		at+"DEBUG cache miss key=user:{{digits:5}}:profile ttl=300s",
		at+"WARN  pool connection {{digits:2}} to db-replica-2:5432 was idle for {{digits:3:b}}s, closing",
		at+"INFO  auth token refreshed for user {{digits:5}}, expires in 3600s",
		at+"ERROR worker job {{hex:12}} failed: context deadline exceeded (attempt 2 of 5)",
		"    at Object.handle (/srv/app/node_modules/express/lib/router/layer.js:{{digits:2}}:5)",
		`10.0.{{digits:1}}.{{digits:2}} - - [14/Mar/2026:09:26:53 +0000] "GET /static/app.{{hex:8}}.js HTTP/1.1" 304 0 "https://example.com/" "Mozilla/5.0"`,
		"#{{digits:2}} exporting layer sha256:{{hex:64}} done",
		"--- PASS: TestCheckout/case_{{digits:3}} (0.{{digits:2}}s)",
	)
}

func generateJSONLines(size int) inputFunc {
	return generateLines(size,
		`{"id":"{{uuid}}","type":"order.created","data":{"total":1{{digits:4}},"currency":"EUR","items":[{"sku":"A-{{digits:5}}","quantity":2}]}}`,
		`{"sha":"{{hex:40}}","author":{"login":"user{{digits:4}}","url":"https://example.com/users/{{digits:4}}"},"message":"Fix the retry loop"}`,
		`{"model":"large-2","stop_reason":"end_turn","usage":{"input_tokens":1{{digits:3}},"output_tokens":2{{digits:2}}}}`,
		`{"Key":"exports/2026/{{hex:8}}.csv","Size":1{{digits:6}},"ETag":"\"{{hex:32}}\"","StorageClass":"STANDARD"}`,
		`{"name":"left-pad","version":"1.{{digits:1}}.0","integrity":"sha512-{{b64:86}}==","dev":true}`,
	)
}

func generateSecretLines(size int) inputFunc {
	return generateLines(size,
		"connecting to the relay with --pass {{hex:32}} as otter",
		"export GITHUB_TOKEN=ghp_{{alnum:36}}",
		"> Authorization: Bearer {{b64url:48}}",
		"retrying postgres://app:{{alnum:20}}@db.internal:5432/shop in 5s",
		`{"level":"debug","client":"billing","api_key":"{{alnum:32}}"}`,
		"using the access key AKIA{{upper:16}} in eu-west-1",
	)
}

func generateBase64Lines(size int) inputFunc { return generateLines(size, "{{b64:64}}") }

// readGoSource returns whole lines of the Go toolchain's source, up to size bytes.
func readGoSource(size int) inputFunc {
	return func() (all []byte, err error) {
		err = filepath.WalkDir(filepath.Join(build.Default.GOROOT, "src"), func(path string, _ fs.DirEntry, err error) error {
			if len(all) >= size {
				return fs.SkipAll
			}
			if err == nil && filepath.Ext(path) == ".go" && !strings.Contains(path, "testdata") {
				var data []byte
				data, err = os.ReadFile(path)
				all = append(all, data...)
			}
			return err
		})
		if err == nil && len(all) < size {
			err = fmt.Errorf("the Go source tree holds only %d bytes", len(all))
		}
		return all[:bytes.LastIndexByte(all[:min(size, len(all))], '\n')+1], err
	}
}

// repeatGoFile repeats a file of the Go toolchain up to size bytes.
func repeatGoFile(path string, size int) inputFunc {
	return repeatFile(filepath.Join(build.Default.GOROOT, path), size)
}

func repeatFile(path string, size int) inputFunc {
	return func() ([]byte, error) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return bytes.Repeat(data, size/len(data)+1)[:size], nil
	}
}

func generateScript(lineCount int) inputFunc {
	const step = `dir="build/part-%d"
mkdir -p "$dir" && cp -r src/*.c "$dir"
if grep -q TODO "$dir/main.c"; then
  echo "unfinished: $(basename "$dir")" | tee -a report.txt
fi
`
	var all strings.Builder
	for i := range lineCount / strings.Count(step, "\n") {
		fmt.Fprintf(&all, step, i)
	}
	return literal(all.String())
}

// generateVariables returns count assignments, of which the last secrets have secret values.
func generateVariables(prefix string, count, secrets int) []string {
	all := make([]string, count)
	for i := range all {
		template := [...]string{"_DIR=/opt/app/{{digits:3}}", "_PORT={{digits:4}}", "_URL=https://example.com/v1", "_MODE=production"}[i%4]
		if i >= count-secrets {
			template = "_API_KEY={{alnum:40}}"
		}
		name := prefix + strconv.Itoa(i)
		all[i] = name + fakesecret.Expand(template, name)
	}
	return all
}

func generateDotenv(keys int) string {
	return strings.Join(generateVariables("APP", keys, keys*3/10), "\n") + "\n"
}

// generatePrefixedSecrets returns count secrets, and as many settings, whose values all start alike.
func generatePrefixedSecrets(count int) inputFunc {
	return func() (text []byte, err error) {
		for i := range count {
			const template = "APP#_API_KEY=acme_production_{{alnum:32}}\nAPP#_QUEUE=acme_production_jobs\n"
			text = append(text, fakesecret.Expand(strings.ReplaceAll(template, "#", strconv.Itoa(i)), strconv.Itoa(i))...)
		}
		return text, nil
	}
}

// generateSecretFiles returns a dotenv file with count secrets, by its name.
func generateSecretFiles(count int) map[string]string {
	return map[string]string{".env.local": strings.Join(generateVariables("MORE", count, count), "\n") + "\n"}
}

// generatePrefixedSecretFiles is [generateSecretFiles] for secrets that have a common prefix.
func generatePrefixedSecretFiles(count int) map[string]string {
	var file strings.Builder
	for i := range count {
		name := "MORE" + strconv.Itoa(i) + "_API_KEY"
		fmt.Fprintf(&file, "%s=%s\n", name, fakesecret.Expand(prefixedToken, name))
	}
	return map[string]string{".env.local": file.String()}
}

// knownValue is a secret of the project's .env, with no label.
func knownValue() inputFunc {
	file := generateDotenv(10)
	return literal(file[strings.LastIndexByte(file, '=')+1:])
}
