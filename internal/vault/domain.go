package vault

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"secrets-guard/internal/text/charset"
)

var (
	errDomain = errors.New("a domain is a host with no path, such as api.example.com, *.example.com or localhost:8080")
	errScheme = errors.New("a secret travels by https, or by http to this machine alone")
)

// A domain is a host and a port, in the canonical form that is both compared and dialled.
type domain struct {
	host string // lower-case ASCII without a trailing dot; in a rule it may start with "*."
	port uint16
}

// parseDomain parses the domain of a rule. The default port is 443.
func parseDomain(text string) (domain, error) {
	text = strings.TrimSuffix(strings.TrimSpace(text), "/")
	scheme, rest, ok := strings.Cut(text, "://")
	if ok {
		text = rest
	} else {
		scheme = "https"
	}
	if address, err := netip.ParseAddr(text); err == nil && address.Is6() {
		text = "[" + text + "]"
	}
	text, isWildcard := strings.CutPrefix(text, "*.")
	parsedURL, err := url.Parse(scheme + "://" + text)
	if err != nil || parsedURL.Host != text {
		return domain{}, errDomain
	}
	d, err := parseURLDomain(parsedURL)
	if err != nil || !isWildcard {
		return d, err
	}
	if _, err := publicsuffix.EffectiveTLDPlusOne(d.host); err != nil || net.ParseIP(d.host) != nil {
		return domain{}, errors.New("this wildcard covers hosts that anyone can register; name the hosts, or your own domain")
	}
	d.host = "*." + d.host
	return d, nil
}

// parseURLDomain returns the domain of u, which must use https unless its host is loopback.
func parseURLDomain(u *url.URL) (domain, error) {
	port, err := strconv.ParseUint(cmp.Or(u.Port(), getDefaultPort(u.Scheme)), 10, 16)
	d := domain{host: canonicalizeHost(u.Hostname()), port: uint16(port)}
	switch {
	case err != nil || port == 0 || d.host == "":
		return domain{}, errDomain
	case u.Scheme != "https" && (u.Scheme != "http" || !d.isLoopback()):
		return domain{}, errScheme
	}
	return d, nil
}

// canonicalizeHost returns "" if host is neither an IP address nor a host name.
func canonicalizeHost(host string) string {
	if address, err := netip.ParseAddr(host); err == nil && address.Zone() == "" {
		return address.Unmap().String()
	}
	// Unlike the standard profile, this one accepts the underscores of internal hosts.
	profile := idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	host, err := profile.ToASCII(strings.ToValidUTF8(host, " ")) // ToASCII would encode an invalid byte
	host = strings.TrimSuffix(host, ".")
	if err != nil || !charset.Dotted.ContainsAll(host) || slices.Contains(strings.Split(host, "."), "") {
		return ""
	}
	return host
}

func getDefaultPort(scheme string) string {
	if scheme == "http" {
		return "80"
	}
	return "443"
}

func (d domain) String() string { return d.formatAuthority("https") }

// formatAuthority formats d for a URL, omitting the default port of scheme.
func (d domain) formatAuthority(scheme string) string {
	return strings.TrimSuffix(net.JoinHostPort(d.host, strconv.Itoa(int(d.port))), ":"+getDefaultPort(scheme))
}

func (d domain) isLoopback() bool { return d.host == "localhost" || net.ParseIP(d.host).IsLoopback() }

// matchesDomain reports whether one of allowed matches domain. Both are in the format of
// [domain.String], so the port is part of the suffix that a wildcard requires.
func matchesDomain(allowed []string, domain string) bool {
	return slices.ContainsFunc(allowed, func(rule string) bool {
		suffix, isWildcard := strings.CutPrefix(rule, "*")
		return rule == domain || isWildcard && strings.HasSuffix(domain, suffix)
	})
}
