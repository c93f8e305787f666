# electron-builder adds this to the Windows installer and uninstaller.

# Windows refuses to open a program for writing while any process runs it.
!macro isLullRunning result
  StrCpy ${result} "no"
  ${If} ${FileExists} "$INSTDIR\${APP_EXECUTABLE_FILENAME}"
    System::Call 'kernel32::CreateFileW(w "$INSTDIR\${APP_EXECUTABLE_FILENAME}", i 0x40000000, i 7, p 0, i 3, i 0, p 0) p .R1 ?e'
    Pop $R2
    ${If} $R1 != -1
      System::Call 'kernel32::CloseHandle(p R1)'
    ${ElseIf} $R2 == 32 # ERROR_SHARING_VIOLATION
      StrCpy ${result} "yes"
    ${EndIf}
  ${EndIf}
!macroend

# In place of electron-builder's own check, which kills every process of the app: the keeper too, and so the jobs.
!macro customCheckAppRunning
  !insertmacro isLullRunning $R0
  ${If} $R0 == "yes"
    ${IfNot} ${Cmd} `MessageBox MB_OKCANCEL|MB_ICONINFORMATION "Lull is running. It will quit once its running jobs have ended, and Setup will wait for that." /SD IDOK IDOK`
      SetErrorLevel 1
      Quit
    ${EndIf}
    DetailPrint "Waiting for Lull's running jobs to end"
    nsExec::Exec '"$SYSDIR\cmd.exe" /d /s /c ""$INSTDIR\bin\lull.cmd" stop --wait"'
    Pop $R0
    ${Do}
      # Its last processes take a moment to exit.
      ${For} $R3 1 30
        !insertmacro isLullRunning $R0
        ${IfThen} $R0 == "no" ${|} ${ExitDo} ${|}
        Sleep 500
      ${Next}
      ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Lull is still open, or has commands that were left running. Quit it, wait for them to end, and choose Retry." /SD IDCANCEL IDRETRY`
        SetErrorLevel 1
        Quit
      ${EndIf}
    ${Loop}
  ${EndIf}
!macroend
