<#
.SYNOPSIS
Runs `secretsctl install`, from a checkout or a release archive.
.DESCRIPTION
Each parameter is the flag of the same name in docs/install.md.
.EXAMPLE
./install.ps1 -Ide claude, codex -DryRun
#>
[CmdletBinding(PositionalBinding = $false)]
param([string[]] $Ide, [string] $Scope, [string] $BinDir, [switch] $NoRule, [switch] $DryRun, [switch] $Json)

$ErrorActionPreference = 'Stop'
& "$PSScriptRoot/scripts/secretsctl.ps1" install $PSBoundParameters
exit $LASTEXITCODE
