package rules

import "secrets-guard/internal/text/wordset"

// dependencyDirectories contain third-party packages, which often include test keys.
const dependencyDirectories wordset.Set = `node_modules bower_components jspm_packages .pnpm-store .yarn vendor Pods
	site-packages dist-packages __pycache__ .tox .nox .dart_tool`

// IsDependencyDirectory reports whether a package manager populates a directory called name.
func IsDependencyDirectory(name string) bool { return dependencyDirectories.Contains(name) }

const packageManifests wordset.Set = `package.json deno.json pyproject.toml requirements.txt manage.py go.mod Cargo.toml Gemfile
	composer.json pom.xml build.gradle build.gradle.kts mix.exs pubspec.yaml main.tf Dockerfile compose.yaml docker-compose.yml`

// IsPackageManifest reports whether a file called name marks the root directory of a package or a service.
func IsPackageManifest(name string) bool { return packageManifests.Contains(name) }
