# Runs secretsctl in the caller's working directory: in a release archive the one
# that came with it, and in a checkout one built in a temporary directory.
# Written for Windows PowerShell 5.1 as well as PowerShell 7.
param([string] $Subcommand, [System.Collections.IDictionary] $Parameters)

Set-StrictMode -Version 3
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $false
$root = Split-Path -Parent $PSScriptRoot

function Exit-Failure([string] $Message) {
    [Console]::Error.WriteLine("secretsctl: $Message")
    exit 1
}

# -DryRun becomes --dry-run, and -Ide a,b becomes --ide=a,b.
function ConvertTo-Flag([string] $Name, $Value) {
    $flag = '--' + ($Name -creplace '(?<=.)[A-Z]', '-$0').ToLowerInvariant()
    if ($Value -is [switch]) { return "$flag=$($Value.IsPresent)" }
    # Windows PowerShell would let a final backslash escape the closing quote.
    "$flag=$($Value -join ',')" -replace '\\$', '/'
}

function Assert-Checksum([string] $Folder) {
    $commands = Get-ChildItem -LiteralPath $Folder | Where-Object Extension -NE '.sha256'
    foreach ($command in $commands) {
        $line = Get-Content -LiteralPath "$($command.FullName).sha256" -ErrorAction SilentlyContinue
        if ("$line".Split(' ')[0] -ne (Get-FileHash -LiteralPath $command.FullName -Algorithm SHA256).Hash) {
            Exit-Failure "bin/$($command.Name) does not match its checksum, so nothing was changed; get the archive again"
        }
    }
}

function Build-Command([string] $Folder) {
    if (-not (Get-Command go -ErrorAction SilentlyContinue)) {
        Exit-Failure 'building needs Go; install it from https://go.dev/dl and run this again'
    }
    # A script shares its environment with the session that runs it.
    $saved = $env:CGO_ENABLED, $env:GOOS, $env:GOARCH, $env:GOWORK
    try {
        $env:CGO_ENABLED, $env:GOOS, $env:GOARCH, $env:GOWORK = '0', $null, $null, 'off'
        go build -C $root -trimpath -buildvcs=false -ldflags '-s -w' -o "$Folder/" ./cmd/...
    } finally {
        $env:CGO_ENABLED, $env:GOOS, $env:GOARCH, $env:GOWORK = $saved
    }
    if ($LASTEXITCODE) { exit $LASTEXITCODE }
}

$flags = @($Parameters.GetEnumerator() |
        Where-Object Key -NotIn ([System.Management.Automation.Cmdlet]::CommonParameters) |
        ForEach-Object { ConvertTo-Flag $_.Key $_.Value })

if (-not (Test-Path -LiteralPath "$root/go.mod")) {
    Assert-Checksum "$root/bin"
    & "$root/bin/secretsctl" $Subcommand @flags
    exit $LASTEXITCODE
}

$built = Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid())
try {
    Build-Command $built
    & "$built/secretsctl" $Subcommand @flags
    exit $LASTEXITCODE
} finally {
    Remove-Item -LiteralPath $built -Recurse -Force -ErrorAction SilentlyContinue
}
