"""Builds the reviewtest program with Go, and puts it into the wheel as a script.

GOOS and GOARCH choose another platform, and the wheel is tagged for it.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VERSION_SYMBOL = "github.com/reviewtest/reviewtest/internal/cli.version"

# The program is static, so one Linux wheel suits both glibc and musl.
PLATFORMS = {
    (
        "linux",
        "amd64",
    ): "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64",
    (
        "linux",
        "arm64",
    ): "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


def go(module: Path, *args: str) -> str:
    if not (program := shutil.which("go")):
        raise RuntimeError(
            "building reviewtest takes Go (https://go.dev/dl/), and there is no go on PATH; "
            "install it, or install a built wheel"
        )
    env = {**os.environ, "CGO_ENABLED": "0"}
    return subprocess.check_output([program, *args], cwd=module, env=env, text=True)


def platform_tag(system: str, architecture: str) -> str:
    if tag := PLATFORMS.get((system, architecture)):
        return tag
    if "GOOS" in os.environ or "GOARCH" in os.environ:
        raise RuntimeError(
            f"no wheel tag is known for {system}/{architecture}; build it there"
        )
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


class BinaryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        module = root if (root / "go.mod").exists() else root.parent
        system, architecture = go(module, "env", "GOOS", "GOARCH").split()
        build_data["tag"] = f"py3-none-{platform_tag(system, architecture)}"
        build_data["pure_python"] = False

        self._scratch = tempfile.TemporaryDirectory(prefix="reviewtest-build-")
        binary = Path(
            self._scratch.name,
            "reviewtest.exe" if system == "windows" else "reviewtest",
        )
        ldflags = f"-ldflags=-s -w -X {VERSION_SYMBOL}={self.metadata.version}"
        go(
            module,
            "build",
            "-trimpath",
            "-buildvcs=false",
            ldflags,
            f"-o={binary}",
            "./cmd/reviewtest",
        )
        build_data["shared_scripts"][str(binary)] = binary.name
        if module != root:
            build_data["extra_metadata"][str(module / "LICENSE")] = "LICENSE"

    def finalize(
        self, version: str, build_data: dict[str, Any], artifact_path: str
    ) -> None:
        self._scratch.cleanup()
