package guard_test

import (
	"testing"

	"secrets-guard/internal/testenv"
)

func TestMaskInCommandIsDenied(t *testing.T) {
	env := testenv.New(t)
	assertRuleForEach(t, env, "mask-use", shellCall,
		`git remote set-url origin "https://ann:<REDACTED:40>@example.com/a.git"`, `git config --global github.token '<REDACTED:40>'`,
		`git -c http.extraHeader='Authorization: Bearer <REDACTED:40>' fetch`, `aws configure set aws_secret_access_key '<REDACTED:40>'`,
		`gh secret set X --body "<SECRET:X>"`, `echo '<SECRET:X>' | gh secret set X`, `npm config set _authToken '<REDACTED:36>'`,
		"crontab - <<'EOF'\n0 * * * * TOKEN=<REDACTED:32> job\nEOF", `(crontab -l; echo '@daily job <REDACTED:32>') | crontab -`,
		"echo '@daily job <REDACTED:32>' > jobs; crontab jobs", "crontab -l | secrets-redact --filter | sed s/a/b/ | crontab -",
		"kubectl get secret a -o yaml | secrets-redact --filter | kubectl apply -f -", "safe-env .env | gh secret set -f -",
		`kubectl create secret generic a --from-literal=k='<REDACTED:32>'`, `psql -c "ALTER USER a PASSWORD '<REDACTED:12>'"`,
		`curl -H 'Authorization: Bearer <REDACTED:32>' localhost`, `curl -d @- localhost <<< '{"key":"<REDACTED:32>"}'`,
		`acme login '<REDACTED:32>'`, `v='<REDACTED:32>'; sudo acme login "$v"`, `ssh host "acme login '<REDACTED:32>'"`,
		`docker run -e 'KEY=<REDACTED:32>' image`, `sshpass -p '<REDACTED:9>' ssh host ls`, `export API_KEY='<SECRET:API_KEY>'`,
		`API_KEY='<REDACTED:32>' npm start`, `env DATABASE_URL='postgres://a:<REDACTED:9>@db' make`, `THING='<REDACTED:32>' ./deploy`,
		`bash deploy.sh '<REDACTED:32>'`, `python3 deploy.py --token '<REDACTED:32>'`, `dotenv set KEY '<REDACTED:32>'`,
		`python3 -c 'import requests; requests.get(u, headers={"X-Key": "<REDACTED:32>"})'`, `secretsctl vault add X <<< '<REDACTED:32>'`,
	)
	assertRuleForEach(t, env, "mask-use", powerShellCall,
		`$env:API_KEY = '<REDACTED:32>'`, `setx API_KEY '<REDACTED:32>'`, `[Environment]::SetEnvironmentVariable('API_KEY', '<REDACTED:32>', 'User')`,
		`Invoke-RestMethod localhost -Headers @{Authorization = 'Bearer <REDACTED:32>'}`)
}

func TestSearchingForOrDescribingMaskIsAllowed(t *testing.T) {
	env := testenv.New(t)
	assertRuleForEach(t, env, "", shellCall,
		`grep -rn '<REDACTED:32>' .`, `rg -F '<SECRET:X>'`, `git grep '<REDACTED:32>'`, `git log -S'<REDACTED:32>'`, `git -C a log --grep '<REDACTED:32>'`,
		`find . -type f | xargs grep -l '<REDACTED:32>'`, `ssh host "grep -c '<REDACTED:32>' log"`, `m='<REDACTED:32>'; grep "$m" log`,
		`awk '/<REDACTED:32>/' log | head`, `jq 'select(.a == "<REDACTED:32>")' a.json`, `sed -n '/<REDACTED:32>/p' log`,
		`psql -c "SELECT id FROM a WHERE b = '<REDACTED:32>'"`, `[[ $a == '<REDACTED:32>' ]]`, `echo 'It shows <REDACTED:32>' | tee -a NOTES.md`,
		`git commit -m 'Print <REDACTED:32> for tokens'`, "git commit -F - <<'EOF'\nPrint <REDACTED:32>\nEOF",
		"gh pr create --title a --body \"$(cat <<'EOF'\ntoken=<REDACTED:32>\nEOF\n)\"", `gh issue comment 1 -b 'token=<REDACTED:32>'`,
		`gh api repos/a/b/issues/1/comments -f body='<REDACTED:32>'`, `tracker add --title 'Logs show <REDACTED:32>'`,
		"cat > tests/test_a.py <<'EOF'\nassert a == '<REDACTED:32>'\nEOF\npytest tests/test_a.py", `go test -run 'TestA/<REDACTED:32>'`,
		`python3 -m pytest -k '<REDACTED:32>'`, `python3 -c 'print("<REDACTED:32>" in open("log").read())'`,
		"python3 - <<'EOF'\nopen('README.md', 'a').write('token=<REDACTED:32>')\nEOF", `echo '<REDACTED:32>' | secrets-redact --filter`,
		"safe-env | acme", "make 2>&1 | secrets-redact --filter | tail", "safe-env .env | grep API | sort | pbcopy", `echo "$(safe-env)"`,
		"safe-env | python3 -c 'import sys; print(sys.stdin.read())'", "make | secrets-redact --filter > report.json",
	)
	assertRuleForEach(t, env, "", powerShellCall, `Select-String -Pattern '<REDACTED:32>' -Path log`, `Write-Host '<REDACTED:32>'`)
}

func TestMaskedOutputNeverReplacesItsSource(t *testing.T) {
	env := testenv.New(t)
	env.Write("app.toml", "port = 80\napi_key = \""+generateSecret("key")+"\"\n")
	env.Write("clean.toml", "port = 80\n")
	env.Write("edited.txt", "port = 81\napi_key = \"<REDACTED:32>\"\n")
	env.Write("old.log", "token="+generateSecret("log")+"\n")
	assertRuleForEach(t, env, "mask-write", shellCall,
		"secrets-redact --filter < app.toml | sed s/80/81/ > t && mv t app.toml", "cat app.toml | secrets-redact --filter | sponge app.toml",
		"secrets-redact --filter < app.toml | awk '{print}' | acme > t; cp t app.toml", `a=$(secrets-redact --filter < app.toml); echo "$a" > app.toml`,
		"secrets-redact --filter < app.toml > /tmp/app.toml && mv /tmp/app.toml .", "safe-env app.toml > t && mv t app.toml",
		"mv edited.txt app.toml",
		`jq '.key = "<REDACTED:32>"' a.json > t && mv t a.json`, `yq -i '.key = "<REDACTED:32>"' values.yaml`,
	)
	assertRuleForEach(t, env, "", shellCall,
		"secrets-redact --filter < app.toml > shown.txt", "secrets-redact --filter < clean.toml > t && mv t clean.toml",
		"make | secrets-redact --filter > old.log", "cp edited.txt notes.txt", "secrets-redact --filter < app.toml | head; sed s/80/81/ app.toml > t && mv t app.toml",
	)
}
