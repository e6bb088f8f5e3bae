// Where the corpus comes from: packages of Debian 12 and conda-forge that hold SPIR-V modules or GLSL shaders.

/** One way to compile GLSL files. Those that do not compile this way are skipped. */
export interface Build {
  /** Picks files by base name. */
  readonly files: RegExp;
  readonly stage: "vert" | "geom" | "frag" | "comp";
  /** Separated by blanks, each as NAME or NAME=VALUE. */
  readonly macros?: string;
}

export interface Source {
  /** The folder of the corpus that its modules go to. */
  readonly folder: string;
  readonly kind: "binary-package" | "source-package" | "conda";
  readonly package: string;
  /** The paths to read. Without `builds` they are scanned for modules, or assembled if they are named *.asm.*. */
  readonly paths: RegExp;
  readonly builds?: readonly Build[];
  /** Adds the text that the application puts around a shader. */
  readonly wrap?: (shader: string) => string;
  /** Replacements, made after includes are expanded. */
  readonly edits?: readonly (readonly [RegExp, string])[];
}

function includes(names: string): string {
  return names.replace(/\s*(\w+)/g, "#include <$1.glsl>\n");
}

const EEVEE_MACROS = `MAX_PROBE=128 MAX_GRID=64 MAX_PLANAR=16 MAX_LIGHT=128 MAX_SHADOW=128 MAX_SHADOW_CUBE=96
  MAX_SHADOW_CASCADE=8 MAX_CASCADE_NUM=4 IRRADIANCE_HL2 DFDX_SIGN=1. DFDY_SIGN=1. EEVEE_VELOCITY_TILE_SIZE=32
  DOF_SLIGHT_FOCUS_DENSITY=4 DOF_GATHER_RING_COUNT=5 DOF_DILATE_RING_COUNT=3 DOF_TILE_DIVISOR=16
  DOF_FAST_GATHER_COC_ERROR=0.05 GPU_FRAGMENT_SHADER`;

const EEVEE_LIBRARIES = `glsl_shader_defines common_math_geom_lib common_hair_lib common_view_lib common_uniforms_lib
  common_utiltex_lib gpu_shader_codegen_lib renderpass_lib surface_lib closure_type_lib`;

const EEVEE_NODE_LIBRARIES = `gpu_shader_material_principled gpu_shader_material_tex_noise
  gpu_shader_material_tex_musgrave gpu_shader_material_tex_voronoi`;

/** Blender generates nodetree_exec for each material. This one feeds one texture node into the Principled BSDF. */
function wrapEevee(shader: string): string {
  return `#version 450
${includes(EEVEE_LIBRARIES)}${shader}
#ifdef NODE
${includes(EEVEE_NODE_LIBRARIES)}
uniform float k;
uniform vec4 c;
Closure nodetree_exec() {
  vec4 v = c;
  vec3 P = g_data.P, N = g_data.N;
  float f = k, w, r;
  Closure out_;
  NODE;
  node_bsdf_principled(v,k,c.xyz,c,k,k,k,k,k,f,k,k,k,k,k,k,k,k,k,c,k,k,N,N,N,k,k,k,k,k,k,out_);
  return out_;
}
#endif`;
}

/** Every way to take one choice from each list. */
function combinations(...lists: readonly (readonly string[])[]): string[] {
  return lists.reduce<string[]>((made, list) => made.flatMap((start) => list.map((each) => `${start} ${each}`)), [""]);
}

const EEVEE_NODES = [
  "",
  "node_noise_texture_3d(P,k,k,k,k,k,f,v)",
  "node_tex_musgrave_hetero_terrain_4d(P,k,k,k,k,k,k,k,f)",
  "node_tex_voronoi_f2_4d(P,k,k,k,k,k,k,f,v,P,w,r)",
];
const EEVEE_SHADINGS = [
  "PRINCIPLED_ANY",
  "PRINCIPLED_DIELECTRIC HAIR_SHADER",
  "PRINCIPLED_GLASS USE_REFRACTION USE_ALPHA_BLEND",
];
const EEVEE_MATERIALS = EEVEE_NODES.flatMap((node) =>
  combinations([`${EEVEE_MACROS} MESH_SHADER`], EEVEE_SHADINGS, [`NODE=${node}`]),
);
const EEVEE_EFFECTS = combinations(
  [EEVEE_MACROS],
  [
    "STEP_RESOLVE STEP_UPSAMPLE DOF_FOREGROUND_PASS FIRST_PASS TILE_GATHER VOLUME_LIGHTING",
    "STEP_BLIT DOF_RESOLVE_PASS DEBUG_AO",
  ],
);
const EEVEE_EFFECT_FILES = /^(effect|lightprobe|volumetric|shadow|renderpass|b.df)_.*(frag|aa)/;

const GODOT_VARIANTS = combinations(
  [
    `MAX_LIGHT_DATA_STRUCTS=64 MAX_FORWARD_LIGHTS=8 MAX_REFLECTION_DATA_STRUCTS=64 GLES_OVER_GL USE_FORWARD_LIGHTING
    USE_RADIANCE_MAP USE_LIGHTING USE_SHADOWS USE_11_SAMPLES`,
  ],
  ["", "USE_LIGHT_DIRECTIONAL LIGHT_DIRECTIONAL_SHADOW LIGHT_USE_PSSM4 USE_SHADOW SHADOW_MODE_PCF_13"],
  ["", "USE_LIGHTMAP_CAPTURE USE_MULTIPLE_RENDER_TARGETS", "USE_GI_PROBES USE_CONTACT_SHADOWS USE_SKELETON"],
  [
    "DIFFUSE_BURLEY SPECULAR_SCHLICK_GGX",
    "DIFFUSE_TOON SPECULAR_TOON USE_VERTEX_LIGHTING",
    "DIFFUSE_OREN_NAYAR SPECULAR_SCHLICK_GGX LIGHT_USE_CLEARCOAT LIGHT_USE_ANISOTROPY ENABLE_NORMALMAP",
  ],
);

function scanned(folder: string, kind: Source["kind"], name: string, paths: RegExp): Source {
  return { folder, kind, package: name, paths };
}

export const SOURCES: readonly Source[] = [
  {
    folder: "blender",
    kind: "source-package",
    package: "blender",
    paths: /\/(eevee|intern|gpu)\/shaders\/.*\.glsl$/,
    builds: [
      ...EEVEE_MATERIALS.map((macros): Build => ({ files: /^surface_frag/, stage: "frag", macros })),
      ...EEVEE_EFFECTS.map((macros): Build => ({ files: EEVEE_EFFECT_FILES, stage: "frag", macros })),
    ],
    wrap: wrapEevee,
  },
  {
    folder: "blender",
    kind: "source-package",
    package: "blender",
    paths: /\/draw\/.*\.glsl$/,
    builds: [
      { files: /_geom\./, stage: "geom" },
      { files: /^common_fullscreen/, stage: "vert" },
    ],
    wrap: (shader) => `#version 450\n${shader}`,
  },
  {
    folder: "godot",
    kind: "source-package",
    package: "godot",
    paths: /\/gles3\/shaders\/.*\.glsl$/,
    builds: [
      ...GODOT_VARIANTS.map((macros): Build => ({ files: /^scene/, stage: "frag", macros })),
      ...GODOT_VARIANTS.slice(-2).map((macros): Build => ({ files: /./, stage: "frag", macros })),
      ...GODOT_VARIANTS.slice(-2).map((macros): Build => ({ files: /./, stage: "vert", macros: `VERT ${macros}` })),
    ],
    wrap: (shader) => `#version 450\n${shader}\n#endif`,
    edits: [
      [/^\[vertex]/gm, "#ifdef VERT"],
      [/^\[fragment]/gm, "#else"],
      [/^[A-Z_]+$/gm, ""],
    ],
  },
  {
    folder: "shadertoy",
    kind: "binary-package",
    package: "kodi-screensaver-shadertoy",
    paths: /\.frag\.glsl$/,
    builds: [{ files: /./, stage: "frag", macros: "iTime=iGlobalTime texture2D=texture" }],
    wrap: (shader) => `#version 450
uniform vec3 iResolution; uniform vec4 iMouse; uniform float iGlobalTime; out vec4 FragColor;
uniform sampler2D iChannel0, iChannel1;
${shader}
void main() { mainImage(FragColor, gl_FragCoord.xy); }`,
  },
  {
    folder: "pytorch",
    kind: "source-package",
    package: "pytorch",
    paths: /\/vulkan\/glsl\//,
    builds: [{ files: /./, stage: "comp" }],
    edits: [
      [/\$precision/g, "highp"],
      [/\$format/g, "rgba16f"],
    ],
  },
  scanned("unreal", "source-package", "spirv-cross", /\/shaders-ue4[\w-]*\/asm\//),
  scanned("libclc", "binary-package", "libclc-15", /spirv64.*\.spv$/),
  scanned("mesa", "binary-package", "mesa-vulkan-drivers", /_(intel|radeon|overlay)\.so$/),
  scanned("mame", "binary-package", "mame-data", /\/spirv\//),
  scanned("yuzu", "binary-package", "yuzu", /\/yuzu$/),
  scanned("vkbasalt", "binary-package", "vkbasalt", /\.so$/),
  scanned("qt", "binary-package", "libqt6quick6", /\.so[.\d]*$/),
  scanned("qt", "binary-package", "libqt6quick3druntimerender6", /\.so[.\d]*$/),
  scanned("qt", "binary-package", "libqt6multimedia6", /\.so[.\d]*$/),
  scanned("lavapipe", "conda", "mesa-lavapipe=26.2.3", /\.so$/),
  scanned("ffmpeg", "conda", "ffmpeg=9.0.2=gpl_h2f7cf13_903", /libav(codec|filter)\.so/),
];
