package rules

import (
	"path"
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// An ExcludedCategory is a kind of file that the repository tools omit even if it is not secret, because
// it cannot be masked reliably or is generated.
type ExcludedCategory struct {
	Description string // completes "FILE is ..."
	// Directories and Files are patterns for names in lower case, at any depth.
	Directories, Files wordset.Set
	// Ambiguous directory names are also used for source code, and match only outside sourceDirectories.
	Ambiguous wordset.Set
}

const sourceDirectories wordset.Set = "src internal pkg cmd"

// ExcludedCategories lists the categories in matching order.
var ExcludedCategories = []ExcludedCategory{
	{Description: "version control data", Directories: ".git .hg .svn .jj .bzr", Files: ".git"},
	{
		Description: "a database",
		Files:       "*.db *.db3 *.db-* *.sqlite *.sqlite3 *.sqlite-* *.sqlite3-* *.duckdb *.realm *.mdb *.accdb *.mdf *.ldf *.ibd *.rdb *.aof *.dump *.bson",
	},
	{
		Description: "a dependency",
		Directories: dependencyDirectories + " .venv .bundle .terraform .pub-cache .m2",
		Ambiguous:   "venv pods carthage",
	},
	{
		Description: "build output",
		Directories: `.next .nuxt .output .svelte-kit .angular .turbo .parcel-cache .cache .serverless cdk.out .mypy_cache
			.pytest_cache .ruff_cache .gradle .cxx .expo .build _build deriveddata xcuserdata`,
		Ambiguous: "build dist out target obj coverage",
		Files:     "*.pyc *.class *.jar *.war *.o *.a *.so *.dylib *.dll *.exe",
	},
	{
		Description: "a mobile app's package, signing or service file",
		Directories: "*.xcarchive *.dsym",
		Files: `*.apk *.apks *.xapk *.aab *.aar *.dex *.ipa *.keystore *.jks *.bks *.mobileprovision *.provisionprofile
			google-services.json googleservice-info*.plist agconnect-services.json local.properties key.properties keystore.properties`,
	},
}

// MatchExcludedCategory returns the category of file, or nil. file is slash-separated and relative to
// the project root, and has no excluded ancestor.
func MatchExcludedCategory(file string, isDirectory bool) *ExcludedCategory {
	parents, name := path.Split(strings.ToLower(file))
	for i := range ExcludedCategories {
		category := &ExcludedCategories[i]
		switch {
		case !isDirectory && category.Files.Match(name), isDirectory && category.Directories.Match(name):
			return category
		case isDirectory && category.Ambiguous.Contains(name) && !slices.ContainsFunc(strings.Split(parents, "/"), sourceDirectories.Contains):
			return category
		}
	}
	return nil
}

// SystemDirectories are never a project root. They are in lower case and without a drive, with "~" for
// the home directory.
const SystemDirectories wordset.Set = `
	/home /users /root /tmp /var /var/tmp /var/lib /var/log /usr /usr/local /usr/bin /bin /opt /mnt /volumes /run /etc /private
	/private/tmp /private/var /private/etc /library /applications /proc /proc/* /sys /sys/* /dev /windows /windows/*
	~/.config ~/.local ~/.local/share ~/.local/state ~/.cache ~/library ~/appdata ~/appdata/roaming ~/appdata/local`
