"""Optimizes SPIR-V modules, one action each, in a persistent worker."""

def _spirv_optimize(ctx):
    [command] = [file for file in ctx.files._package if file.basename == "spirv-ts-opt.cjs"]
    outputs = []
    for source in ctx.files.srcs:
        output = ctx.actions.declare_file(ctx.label.name + "/" + source.basename)
        args = ctx.actions.args().add_all(ctx.attr.flags).add(source).add("-o", output)

        # A worker gets these arguments as a request. Without one, the command reads the file itself.
        args.use_param_file("@%s", use_always = True).set_param_file_format("multiline")
        ctx.actions.run(
            executable = command,
            tools = ctx.files._package,
            arguments = [args],
            inputs = [source],
            outputs = [output],
            mnemonic = "SpirvOptimize",
            # The command finds Node on PATH.
            use_default_shell_env = True,
            execution_requirements = {
                "requires-worker-protocol": "json",
                "supports-multiplex-workers": "1",
                "supports-worker-cancellation": "1",
                "supports-workers": "1",
            },
        )
        outputs.append(output)
    return [DefaultInfo(files = depset(outputs))]

spirv_optimize = rule(
    implementation = _spirv_optimize,
    attrs = {
        "srcs": attr.label_list(allow_files = [".spv"]),
        "flags": attr.string_list(default = ["-O"]),
        "_package": attr.label(default = "//:spirv_ts_opt", cfg = "exec"),
    },
)
