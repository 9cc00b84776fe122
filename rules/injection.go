package rules

import (
	"strings"

	"secrets-guard/internal/text/wordset"
)

// An EnvInjectionRisk is how an environment variable can make a program disclose a secret that it
// receives.
type EnvInjectionRisk int

// The injection risks.
const (
	NoInjectionRisk EnvInjectionRisk = iota
	SelectsPrograms                  // selects the programs that are started; differs between sessions
	LoadsCode                        // loads code or settings, or controls who can read the traffic
	SelectsServer                    // selects the server that receives the secret
)

const (
	programVariables wordset.Set = `
		path pathext comspec shell xdg_config_dirs xdg_data_dirs pager manpager git_pager gh_pager aws_pager psql_pager lessopen lessclose
		editor visual git_editor git_sequence_editor gh_editor kube_editor browser gh_browser *_askpass`

	codeVariables wordset.Set = `
		home userprofile zdotdir xdg_config_home xdg_data_home
		ld_preload ld_library_path ld_audit ld_debug* dyld_* gconv_path openssl_conf openssl_modules openssl_engines
		bash_env bash_func_* bashopts shellopts ps4 ifs cdpath
		node_options node_path node_debug* node_tls_* npm_config_userconfig npm_config_globalconfig npm_config_script_shell npm_config_node_options
		pythonpath pythonhome pythonstartup pythoninspect pythonwarnings pythonbreakpoint pythonuserbase pythonhttpsverify
		perl5* perllib rubyopt rubylib gem_home gem_path bundle_gemfile phprc php_ini_scan_dir lua_init* lua_*path
		*java_options java_tool_options java_opts java_home classpath dotnet_startup_hooks goflags rustc_wrapper
		git_ssh git_ssh_command git_config* git_exec_path git_external_diff git_proxy_command git_template_dir
		git_ssl_no_verify git_ssl_ca* git_trace* git_curl_verbose gh_config_dir gh_debug curl_home wgetrc tf_cli_config_file
		http_proxy https_proxy all_proxy no_proxy npm_config_*proxy hostaliases res_options localdomain
		ssl_cert_file ssl_cert_dir *_ca_bundle *_ca_certs sslkeylogfile`

	serverVariables wordset.Set = `
		gh_host gitlab_host docker_host docker_config kubeconfig vault_addr pghost pghostaddr pgport pgservice* mysql_host
		aws_endpoint_url* aws_config_file npm_config_registry twine_repository_url sentry_url
		openai_base_url openai_api_base anthropic_base_url`
)

// ClassifyInjectionRisk returns the risk of the variable name.
func ClassifyInjectionRisk(name string) EnvInjectionRisk {
	switch name = strings.ToLower(name); {
	case programVariables.Match(name):
		return SelectsPrograms
	case codeVariables.Match(name):
		return LoadsCode
	case serverVariables.Match(name):
		return SelectsServer
	}
	return NoInjectionRisk
}

// HasInjectionRisk reports whether the variable name has any [EnvInjectionRisk].
func HasInjectionRisk(name string) bool { return ClassifyInjectionRisk(name) != NoInjectionRisk }

// MinimalVariables, in lower case, are the variables that most programs require.
const MinimalVariables wordset.Set = `
	user logname username lang language lc_* tz tmpdir tmp temp xdg_cache_home xdg_state_home
	systemroot systemdrive windir appdata localappdata programdata programfiles`

// ReservedHeaders, in lower case, could route a request to another virtual host, or request a partial or
// encoded response that cannot be masked.
const ReservedHeaders wordset.Set = `
	host x-host x-forwarded-* x-original-host x-http-host-override forwarded proxy-*
	range if-range request-range x-range x-ms-range accept-encoding accept-charset te
	connection upgrade content-length content-encoding transfer-encoding`
