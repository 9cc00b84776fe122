# Completion of secretsctl for PowerShell.
Register-ArgumentCompleter -Native -CommandName secretsctl, secretsctl.exe -ScriptBlock {
    param($current, $command, $cursor)
    $program, $words = $command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object {
        if ($_ -is [System.Management.Automation.Language.StringConstantExpressionAst]) { $_.Value } else { $_.Extent.Text }
    }
    # Windows PowerShell has only this mode, in which an empty argument needs literal quotes.
    $PSNativeCommandArgumentPassing = 'Legacy'
    $arguments = @($words) + $(if ($current) { $current } else { '""' })
    $lines = @(& $program __complete $arguments 2>$null)
    if (-not $lines) { return $current.PadRight(1) } # PowerShell completes files if there is no result, and rejects an empty one
    if ($lines[0] -eq ':files') { return }
    if ($lines[0] -eq ':directories') {
        return [System.Management.Automation.CompletionCompleters]::CompleteFilename($current) | Where-Object ResultType -EQ ProviderContainer
    }
    foreach ($line in $lines) {
        $fields = $line -split "`t"
        [System.Management.Automation.CompletionResult]::new($fields[0], $fields[0], 'ParameterValue', $fields[-1])
    }
}
