package guard_test

import (
	"testing"

	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

func newSelectionEnv(t *testing.T) *testenv.Env {
	env := testenv.New(t)
	env.Setenv("API_TOKEN", generateSecret("environment"))
	env.Write(".env", "# Server\nPORT=80\nHOST=localhost\nAPI_KEY="+generateSecret("a")+"\nDB_PASSWORD=hunter2\n"+
		`SIGNING_KEY="`+generatePEM("PRIVATE KEY")+"\"\n# was "+generateSecret("b")+"\nDEBUG=true\n")
	env.Write(".env.local", "PORT=81\n")
	env.Write("~/.bashrc", "alias ll='ls -l'\nexport NPM_TOKEN="+generateSecret("c")+"\n")
	env.Write("host.pem", generatePEM("RSA PRIVATE KEY"))
	env.Write("~/.aws/credentials", "[default]\nregion = eu-west-1\naws_secret_access_key = "+generateSecret("d")+"\n")
	env.Write("secrets.json", "{\n  \"project_id\": \"shop\",\n  \"smtp\": \"letmein\",\n  \"token\": \""+generateSecret("e")+"\"\n}\n")
	env.Write("README.md", "PORT\n")
	return env
}

func TestSelectionOfPublicLinesIsAllowed(t *testing.T) {
	assertRuleForEach(t, newSelectionEnv(t), "", shellCall,
		"grep ^PORT= .env", "grep -in port .env .env.local README.md", "grep -E '^(PORT|HOST)=' .env*", "rg PORT .env", "grep -A1 PORT .env",
		"grep PORT < .env", "cat .env | grep PORT | cut -d= -f2", "sort .env | grep -w DEBUG", "grep _ .env | grep -v -e KEY -e PASS",
		"head -3 .env", "head -n 2 .env | tail -1", "tail -n1 .env", "sed -n 2,3p .env", "sed -n 's/^PORT=//p' .env", "sed 2q .env", "sed -n '/PORT/,/HOST/p' .env",
		"awk 'NR<=3' .env", `awk -F= '$1=="PORT" {print $2}' .env`, "head -1 host.pem", "grep BEGIN host.pem", "grep alias ~/.bashrc",
		`echo 'export PATH=$PATH:~/bin' >> ~/.bashrc && tail -1 ~/.bashrc`, "sed -i 's/^PORT=.*/PORT=90/' .env && grep PORT .env", "make && grep ^PORT= .env",
		"grep region ~/.aws/credentials", "grep project_id secrets.json",
		"env | grep '^PATH='", "printenv | sort | grep -E '^(HOME|LANG)='", "env | grep ^PATH", "set | grep ^IFS=", "docker exec api env | grep ^NODE_ENV=",
		"grep -v -e KEY -e PASSWORD .env.local > t && mv t .env.local")
}

func TestSelectionThatMayIncludeASecretIsDenied(t *testing.T) {
	assertDenied(t, newSelectionEnv(t),
		"cat .env.local", "grep KEY .env", "grep PASSWORD .env", "grep -v PORT .env", "grep -A1 HOST .env", "grep -2 PORT .env", "grep was .env", "grep -z PORT .env",
		"grep -f patterns .env", `grep "$NAME" .env`, "grep PORT .env.missing", "ssh web grep PORT .env", "head .env", "head -4 .env", "head -c 99 .env", "head -n -1 .env",
		"tail -2 .env", "tail -n +3 .env", "tail -f -n1 .env", "sort .env | head -3", "tac .env | tail -5", "echo $(cat .env) | grep PORT", "cat .env | xargs | grep PORT",
		"sed -n 7p .env", "sed -n '/HOST/,$p' .env", "sed -n '/HOST/{n;p}' .env", "sed 2p .env", "awk '/HOST/{getline; print}' .env", "awk '/PORT/{f=1} f' .env",
		"head -2 host.pem", "tail -1 ~/.bashrc", `echo "X=$API_TOKEN" >> .env; tail -1 .env`, "openssl rand -hex 9 >> .env; tail -1 .env", "make; tail -1 .env",
		"sed -i s/API_KEY/ACME/ .env; grep ACME .env", "cp .env other/.env; head -1 other/.env", "grep smtp secrets.json",
		"find . -name .env | xargs grep PORT", "ls -a | grep .env | xargs grep PORT", "grep PORT **/.env", "git grep PORT -- .env", "sed -n 2p .env.local .env",
		"env | grep KEY", "env | grep ^AWS_", "env | grep ^API_TOKEN=", "env | grep -v TOKEN", "env | head -1", "env -0 | grep ^PATH=", "X=$API_TOKEN env | grep ^X=",
		"python3 -c 'import os; print(os.environ)' | grep ^PATH=")
}

func TestReadOfPublicLineRangeIsAllowed(t *testing.T) {
	env := newSelectionEnv(t)
	for lines, expectDenied := range map[toolcall.LineRange]bool{{Last: 3}: false, {First: 2, Last: 2}: false, {First: 12}: false, {}: true, {First: 3, Last: 4}: true, {First: 11}: true} {
		assertVerdict(t, env, toolcall.Call{Reads: []string{".env"}, Lines: lines}, expectDenied)
	}
}
