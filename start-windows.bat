@echo off
rem Double-click to start TFRecord Studio. The first start sets it up, and this window shows the progress.
setlocal
title TFRecord Studio
set "STUDIO_PYTHON=py"
call py -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1
if not errorlevel 1 goto start
set "STUDIO_PYTHON=python"
call python -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1
if not errorlevel 1 goto start
echo error: TFRecord Studio needs Python 3.11 or later. Install it from python.org.
pause
exit /b 2

:start
%STUDIO_PYTHON% "%~dp0main.py" %*
set "STUDIO_STATUS=%errorlevel%"
if "%STUDIO_STATUS%"=="0" exit /b 0
echo.
echo TFRecord Studio stopped with an error.
pause
exit /b %STUDIO_STATUS%
