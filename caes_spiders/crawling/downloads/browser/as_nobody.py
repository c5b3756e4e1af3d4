"""A program that gives up root and then becomes Chromium. Its arguments are Chromium's command line."""

import os
import pwd
import sys

PROFILE_OPTION = "--user-data-dir="
# The rest of root's environment may hold keys and passwords.
PASSED_VARIABLES = ("PATH", "LANG", "LC_", "TZ", "TMPDIR", "FONTCONFIG_", "LD_LIBRARY_PATH")

if __name__ == "__main__":
    user, command = pwd.getpwnam("nobody"), sys.argv[1:]
    # Playwright has made this folder, and deletes it when the browser closes.
    profile = next(word for word in command if word.startswith(PROFILE_OPTION)).removeprefix(PROFILE_OPTION)
    variables = {name: value for name, value in os.environ.items() if name.startswith(PASSED_VARIABLES)}
    os.chown(profile, user.pw_uid, user.pw_gid)
    os.chdir(profile)
    os.setgroups([])
    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)
    os.execve(command[0], command, variables | {"HOME": profile})
