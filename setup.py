"""Builds csrc/ into one static library, and links each Cython module in fastsense/_native/ against it."""

import os
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.modified import newer_group

C_FLAGS = ["-std=gnu11", "-O3", "-ffp-contract=fast", "-fno-math-errno", "-fvisibility=hidden", "-Wall"]
# The modules only pass pointers on, and Cython's output is slow to optimise.
BOUNDARY_FLAGS = ["-O1", "-g0"]

# Each *.simd.c is compiled once per entry. csrc/common/isa.c checks the CPU for the same features.
ISA_FLAGS = {"baseline": []}
if sysconfig.get_platform().endswith("x86_64"):
    ISA_FLAGS["avx2"] = ["-mavx2", "-mfma"]
    ISA_FLAGS["avx512"] = [*ISA_FLAGS["avx2"], "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl"]
MACROS = [("FS_X86_VARIANTS", str(int("avx2" in ISA_FLAGS)))]


def files(pattern):
    return sorted(str(path) for path in Path().glob(pattern))


HEADERS = files("csrc/**/*.h")


class BuildWithCore(build_ext):
    def build_extensions(self):
        self.parallel = self.parallel or os.cpu_count()
        jobs = [
            (source, isa)
            for source in files("csrc/**/*.c")
            for isa in (ISA_FLAGS if source.endswith(".simd.c") else ["baseline"])
        ]
        with ThreadPoolExecutor(self.parallel) as pool:
            objects = list(pool.map(lambda job: self.compile_core(*job), jobs))
        library = self.compiler.library_filename("core", output_dir=self.build_temp)
        Path(library).unlink(missing_ok=True)  # `ar` would keep the members of deleted sources
        self.compiler.create_static_lib(objects, "core", output_dir=self.build_temp)
        for extension in self.extensions:
            extension.extra_objects = [library]
            extension.depends += objects
        super().build_extensions()

    def compile_core(self, source, isa):
        folder = Path(self.build_temp, isa)
        (built,) = self.compiler.object_filenames([source], output_dir=str(folder))
        if self.force or newer_group([source, __file__, *HEADERS], built):
            self.compiler.compile(
                [source],
                output_dir=str(folder),
                macros=[*MACROS, ("FS_ISA", isa)],
                include_dirs=["csrc"],
                extra_postargs=C_FLAGS + ISA_FLAGS[isa],
            )
        return built


modules = Extension(
    "*",
    ["fastsense/_native/*.pyx"],
    include_dirs=["csrc"],
    define_macros=MACROS,
    extra_compile_args=BOUNDARY_FLAGS,
    libraries=["m"],
)
setup(
    cmdclass={"build_ext": BuildWithCore},
    ext_modules=cythonize(
        [modules],
        build_dir="build",
        compiler_directives={"language_level": 3, "boundscheck": False, "wraparound": False},
    ),
)
