package rules

import "secrets-guard/internal/text/wordset"

// Shells run the text after -c, a script, or their input.
const Shells wordset.Set = "sh bash zsh dash ash ksh mksh fish csh tcsh"

const (
	containerSwitches wordset.Set = `-d -i -t -T -P -q --detach --interactive --tty --no-TTY --no-tty --rm --init --privileged --read-only
		--publish-all --quiet --no-deps --build --service-ports --remove-orphans --use-aliases --quiet-pull --no-healthcheck`
	sshValueFlags wordset.Set = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
)

var wrappers = []Wrapper{
	// Local commands.
	{Command: "sudo|doas|run0|pkexec", ValueFlags: "-u -g -h -p -C -D -R -T -U --user --group --chdir --prompt", TakesInput: "-S --stdin"},
	{Command: "su|runuser|sg", ValueFlags: "-u -g -s --shell --user", Operands: UntilDashes, Script: "-c --command"},
	{Command: "timeout|gtimeout", ValueFlags: "-k -s --kill-after --signal", Operands: 1},
	{Command: "nice|ionice|stdbuf|time", ValueFlags: "-n -c -i -o -e -f --format --output"},
	{Command: "builtin|nohup|setsid|noglob|nocorrect|unbuffer|chronic|caffeinate|arch|busybox|winpty|fakeroot|torsocks|proxychains|proxychains4"},
	{Command: "chroot|taskset|chrt|gosu|su-exec|envdir|envchain|with-contenv", Operands: 1},
	{Command: "flock", ValueFlags: "-w -E --timeout", Operands: 1, Script: "-c --command"},
	{Command: "script", Operands: 1, Script: "-c --command"},
	{Command: "concurrently", ValueFlags: "-n -c -p --names --prefix", Joins: true},
	{Command: "watch|viddy|cross-env-shell", ValueFlags: "-n --interval", Joins: true},
	{Command: "strace|ltrace|xvfb-run|systemd-run|nsenter|unshare|sshpass", ValueFlags: "-e -o -p -f -s -t -E --target --unit --uid --property"},
	{Command: "firejail|prlimit|numactl|setpriv|valgrind|faketime|eatmydata|gamemoderun|dbus-run-session|ssh-agent|mpirun|mpiexec", ValueFlags: "-n -np -f -a -t"},
	{Command: "rtk proxy"},
	{Command: "rtk run|err|test|summary", Script: "-c --command", Joins: true},
	{Command: "rtk read|json|smart|log", Program: "cat"},
	{Command: "rtk"},

	// Package and version managers.
	{Command: "npx|bunx|pnpx|uvx", ValueFlags: "-p --package --from --with --python", Script: "-c --call"},
	{Command: "npm|pnpm|yarn|bun exec|dlx|x", ValueFlags: "-p -w --package --workspace", Script: "-c --call"},
	{Command: "uv run", Switches: `-q -v -m --quiet --verbose --module --script --frozen --locked --offline --no-sync --no-project --isolated
		--active --all-extras --all-groups --all-packages --no-dev --dev --exact --no-env-file`},
	{Command: "poetry|pipenv|pdm|hatch|rye|pixi|pipx|devbox run", ValueFlags: "-e --environment --spec"},
	{Command: "conda|mamba|micromamba run", ValueFlags: "-n -p --name --prefix --cwd"},
	{Command: "bundle|rbenv|pyenv|nodenv|asdf|stack|cabal|opam|composer|fnm|carton|plenv exec", ValueFlags: "--using"},
	{Command: "sail|ddev|lando artisan", Program: "artisan"},
	{Command: "sail php", Program: "php"},
	{Command: "mise|rtx exec|x", Operands: UntilDashes, Script: "-c --command"},
	{Command: "nix-shell", Operands: UntilDashes, Script: "--run --command"},
	{Command: "nix|devenv develop|shell", Operands: UntilDashes, Dashes: "-c --command"},
	{Command: "microk8s|k3s|k0s|rke2"},
	{Command: "gcloud alpha|beta", Program: "gcloud"},
	{Command: "minikube kubectl", Operands: UntilDashes, Program: "kubectl"},
	{Command: "cross-env|env-cmd", ValueFlags: "-f -e --file --environments"},
	{Command: "dotenv|dotenvx run", ValueFlags: "-f -e --env-file", Operands: UntilDashes},
	{Command: "dotenv|dotenv-cli|godotenv", ValueFlags: "-e -f -c -v", Operands: UntilDashes},
	{Command: "direnv exec", Operands: 1},
	{Command: "foreman|honcho|overmind|nf run", ValueFlags: "-e -f --env"},

	// Secret managers, which put secrets in the command's environment.
	{Command: "op|doppler|infisical|bws|teller|phase|railway|fnox|varlock|esc run|exec", Operands: UntilDashes, Script: "--command"},
	{Command: "aws-vault|aws-sso|aws-okta|saml2aws|chamber|berglas|granted|envkey-source exec", Operands: UntilDashes},
	{Command: "vercel|pulumi env run", Operands: UntilDashes},
	{Command: "netlify|ntl dev:exec"},
	{Command: "sops exec-env", Operands: 1, Joins: true},
	{Command: "summon|envconsul", ValueFlags: "-p -f -e --provider -config -secret -prefix"},
	{Command: "secretsctl run", ValueFlags: "-s --secret", Secrets: "-s --secret"},

	// Subcommands equivalent to a program that copies or prints files.
	{Command: "docker|podman|kubectl|oc|gsutil cp", ValueFlags: "-n -c --namespace --container", Program: "cp"},
	{Command: "aws|gcloud s3|storage cp", Program: "cp"},
	{Command: "gsutil|rclone|mc cat", Program: "cat", Remote: true},
	{Command: "hg|svn|fossil|bzr|sl cat", ValueFlags: "-r --rev --revision", Program: "cat", Remote: true},
	{Command: "jj file show", ValueFlags: "-r --revision", Program: "cat", Remote: true},
	{Command: "gcloud storage cat", Program: "cat", Remote: true},

	// Remote hosts and containers.
	{Command: "ssh|autossh|mosh", ValueFlags: sshValueFlags, Operands: 1, Joins: true, Remote: true},
	{Command: "docker|podman|nerdctl|docker-compose|podman-compose|crictl exec|run", Switches: containerSwitches, Operands: 1, Remote: true},
	{Command: "docker|podman|nerdctl compose|container exec|run", Switches: containerSwitches, Operands: 1, Remote: true},
	{Command: "kubectl|oc|k exec|run|debug", ValueFlags: "-n -c --namespace --container --context", Operands: UntilDashes, Remote: true},
	{Command: "oc rsh", ValueFlags: "-n -c --namespace --container", Operands: 1, Remote: true},
	{Command: "lxc|incus|multipass|distrobox exec|enter", Operands: UntilDashes, Remote: true},
	{Command: "srun", ValueFlags: "-A -c -J -n -N -p -t -w", Remote: true},
	{Command: "apptainer|singularity exec", ValueFlags: "-B --bind --env --env-file", Operands: 1, Remote: true},
	{Command: "jexec", ValueFlags: "-u -U", Operands: 1, Remote: true},
	{Command: "ddev exec", ValueFlags: "-s -d --service --dir", Joins: true, Remote: true},
	{Command: "limactl shell", Operands: 1, Remote: true},
	{Command: "devcontainer exec", ValueFlags: "--workspace-folder --config", Remote: true},
	{Command: "wsl", ValueFlags: "-d -u --distribution --user --cd", Remote: true},
	{Command: "adb shell", Joins: true, Remote: true},
	{Command: "tailscale|tsh ssh", Operands: 1, Joins: true, Remote: true},
	{Command: "vagrant|minikube|colima|railway ssh", Operands: UntilDashes, Script: "-c --command", Joins: true, Remote: true},
	{Command: "gh codespace|cs ssh", Operands: UntilDashes, Joins: true, Remote: true},
	{Command: "heroku run|ps:exec", ValueFlags: "-a -r -s -e --app --remote --size", Joins: true, Remote: true},
	{Command: "fly|flyctl ssh console", Operands: UntilDashes, Script: "-C --command", Remote: true},
	{Command: "cf ssh", Operands: UntilDashes, Script: "-c --command", Remote: true},
	{Command: "gcloud compute ssh", Operands: UntilDashes, Script: "--command", Joins: true, Remote: true},
	{Command: "aws ecs execute-command", Operands: UntilDashes, Script: "--command", Remote: true},
	{Command: "az container|containerapp exec", Operands: UntilDashes, Script: "--command --exec-command", Remote: true},
	{Command: "az vm run-command invoke", Operands: UntilDashes, Script: "--scripts", Remote: true},
	{Command: "ansible", Operands: UntilDashes, Script: "-a --args", Remote: true},
	{Command: "nomad alloc exec", ValueFlags: "-task -namespace", Operands: 1, Remote: true},
}
