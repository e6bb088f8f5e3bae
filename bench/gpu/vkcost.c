// Compiles modules with RADV, Mesa's driver for AMD GPUs, on its null device, and prints the compiler's statistics.
//
// Usage: vkcost SECONDS PLAN MODULE.spv...
// Output, one line per module: "ok" and tab-separated NAME=NUMBER pairs, or why it failed.
// Build: cc -O1 vkcost.c -o vkcost -lvulkan
//
// The plan describes the modules' interface, with one item on each line. A KIND is f, i or u.
//   stage comp|vert|frag ENTRY    the stage and entry point
//   partner PATH                  the other stage of a graphics pipeline, with entry point "main"
//   binding BINDING TYPE COUNT    a binding in set 0; TYPE is a VkDescriptorType
//   attribute LOCATION KIND       a vertex input
//   target LOCATION KIND          a colour attachment
#define _DEFAULT_SOURCE
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { PUSH_BYTES = 256, MAX_BINDINGS = 256, MAX_ATTRIBUTES = 32, MAX_TARGETS = 8, SIDE = 32, EXIT_SETUP = 2 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define INFO(Type, TAG, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TAG, __VA_ARGS__})
#define CHECK(call) ((call) < 0 ? die(#call) : (void)0)

typedef struct {
  uint32_t binding, type, count;
} Binding;

static struct {
  VkShaderStageFlagBits stage;
  char *entry, *partner;
  uint32_t binding_count, attribute_count, target_count;
  Binding bindings[MAX_BINDINGS];
  VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
  VkFormat targets[MAX_TARGETS];
} plan;

static VkDevice device;
static VkPipelineLayout layout;

static _Noreturn void die(const char *what) {
  fprintf(stderr, "error: %.*s failed\n", (int)strcspn(what, "("), what);
  exit(EXIT_SETUP);
}

static VkFormat format_of(char content) {
  return content == 'i'   ? VK_FORMAT_R32G32B32A32_SINT
         : content == 'u' ? VK_FORMAT_R32G32B32A32_UINT
         : content == 'z' ? VK_FORMAT_D32_SFLOAT
                          : VK_FORMAT_R32G32B32A32_SFLOAT;
}

static bool read_item(const char *line) {
  Binding b;
  uint32_t location;
  char stage[5], content;
  if (sscanf(line, "stage %4s %ms", stage, &plan.entry) == 2) {
    plan.stage = *stage == 'c'   ? VK_SHADER_STAGE_COMPUTE_BIT
                 : *stage == 'v' ? VK_SHADER_STAGE_VERTEX_BIT
                                 : VK_SHADER_STAGE_FRAGMENT_BIT;
  } else if (sscanf(line, "binding %u %u %u", &b.binding, &b.type, &b.count) == 3) {
    if (plan.binding_count == MAX_BINDINGS) return false;
    plan.bindings[plan.binding_count++] = b;
  } else if (sscanf(line, "attribute %u %c", &location, &content) == 2) {
    if (location >= MAX_ATTRIBUTES || plan.attribute_count == MAX_ATTRIBUTES) return false;
    plan.attributes[plan.attribute_count++] =
        (VkVertexInputAttributeDescription){location, 0, format_of(content), 16 * location};
  } else if (sscanf(line, "target %u %c", &location, &content) == 2) {
    if (location >= MAX_TARGETS) return false;
    plan.targets[location] = format_of(content);
    if (location >= plan.target_count) plan.target_count = location + 1;
  } else {
    return sscanf(line, "partner %m[^\n]", &plan.partner) == 1;
  }
  return true;
}

static void read_plan(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) die("opening the plan");
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, file) > 0;)
    if (!read_item(line)) die("reading the plan");
  if (!plan.entry || (plan.stage != VK_SHADER_STAGE_COMPUTE_BIT && !plan.partner)) die("reading the plan");
  free(line);
  fclose(file);
}

// Creates a device of the given driver with every core feature that it has, and one extension's if any is named.
static void create_device(VkDriverId driver, bool robust, const char *extension, void *extension_features) {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
  VkInstance instance;
  CHECK(vkCreateInstance(
      INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO,
           .pApplicationInfo = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3)),
      NULL, &instance));
  VkPhysicalDevice found[16], physical = VK_NULL_HANDLE;
  uint32_t count = COUNT(found);
  CHECK(vkEnumeratePhysicalDevices(instance, &count, found));
  for (uint32_t i = 0; i < count && !physical; i++) {
    VkPhysicalDeviceDriverProperties *about = INFO(PhysicalDeviceDriverProperties, PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    vkGetPhysicalDeviceProperties2(found[i], INFO(PhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, .pNext = about));
    if (about->driverID == driver) physical = found[i];
  }
  if (!physical) die("finding the Vulkan driver");

  VkPhysicalDeviceVulkan13Features *newest =
      INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = extension_features);
  VkPhysicalDeviceFeatures2 *features =
      INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2,
           .pNext = INFO(PhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                         .pNext = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                       .pNext = newest)));
  vkGetPhysicalDeviceFeatures2(physical, features);
  features->features.robustBufferAccess = newest->robustImageAccess = robust;
  CHECK(vkCreateDevice(physical,
                       INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .enabledExtensionCount = 1,
                            .ppEnabledExtensionNames = &extension, .queueCreateInfoCount = 1,
                            .pQueueCreateInfos = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                      .queueCount = 1, .pQueuePriorities = &(float){1})),
                       NULL, &device));
}

static void create_layout(void) {
  VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
  uint32_t count = 0;
  for (Binding *b = plan.bindings; b < plan.bindings + plan.binding_count; b++)
    bindings[count++] = (VkDescriptorSetLayoutBinding){b->binding, b->type, b->count, plan.stage, NULL};
  VkDescriptorSetLayout set;
  CHECK(vkCreateDescriptorSetLayout(device, INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = count, .pBindings = bindings), NULL, &set));
  CHECK(vkCreatePipelineLayout(device, INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                            .pSetLayouts = &set, .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &(VkPushConstantRange){plan.stage, 0, PUSH_BYTES}),
                               NULL, &layout));
}

static VkPipelineShaderStageCreateInfo load_stage(const char *path, VkShaderStageFlagBits stage, const char *entry) {
  static uint32_t code[1 << 23];
  FILE *file = fopen(path, "rb");
  if (!file) die("opening a module");
  size_t size = fread(code, 1, sizeof code, file);
  fclose(file);
  if (size == sizeof code || size < 20 || size % 4) die("reading a module");
  VkShaderModule module;
  CHECK(vkCreateShaderModule(device, INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                          .pCode = code), NULL, &module));
  return *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .module = module,
               .pName = entry);
}

// Triangles are not culled or blended, and always pass the depth test.
static VkResult create_graphics_pipeline(VkPipelineShaderStageCreateInfo tested, VkPipelineCreateFlags flags,
                                         VkPipeline *pipeline) {
  VkShaderStageFlagBits other = plan.stage ^ (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT);
  VkPipelineShaderStageCreateInfo stages[] = {tested, load_stage(plan.partner, other, "main")};
  VkPipelineColorBlendAttachmentState blends[MAX_TARGETS];
  for (int i = 0; i < MAX_TARGETS; i++) blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
  VkGraphicsPipelineCreateInfo *info = INFO(
      GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .flags = flags, .layout = layout,
      .stageCount = COUNT(stages), .pStages = stages,
      .pNext = INFO(PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = plan.target_count,
                    .pColorAttachmentFormats = plan.targets, .depthAttachmentFormat = format_of('z')),
      .pVertexInputState = INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                .vertexBindingDescriptionCount = 1,
                                .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16 * MAX_ATTRIBUTES},
                                .vertexAttributeDescriptionCount = plan.attribute_count,
                                .pVertexAttributeDescriptions = plan.attributes),
      .pInputAssemblyState = INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                  .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
      .pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                             .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .scissorCount = 1,
                             .pScissors = &(VkRect2D){.extent = {SIDE, SIDE}}),
      .pRasterizationState = INFO(PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                  .lineWidth = 1),
      .pMultisampleState = INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
      .pDepthStencilState = INFO(PipelineDepthStencilStateCreateInfo, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                 .depthTestEnable = true, .depthWriteEnable = true, .depthCompareOp = VK_COMPARE_OP_ALWAYS),
      .pColorBlendState = INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                               .attachmentCount = plan.target_count, .pAttachments = blends));
  VkResult result = vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, info, NULL, pipeline);
  vkDestroyShaderModule(device, stages[1].module, NULL);
  return result;
}

// Returns VK_NULL_HANDLE if the driver refuses the module.
static VkPipeline create_pipeline(const char *path, VkPipelineCreateFlags flags) {
  VkPipelineShaderStageCreateInfo tested = load_stage(path, plan.stage, plan.entry);
  VkComputePipelineCreateInfo *compute =
      INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .flags = flags, .layout = layout, .stage = tested);
  VkPipeline pipeline;
  VkResult result = plan.stage == VK_SHADER_STAGE_COMPUTE_BIT
                        ? vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, compute, NULL, &pipeline)
                        : create_graphics_pipeline(tested, flags, &pipeline);
  vkDestroyShaderModule(device, tested.module, NULL);
  return result ? VK_NULL_HANDLE : pipeline;
}

#define DEVICE_FUNCTION(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

static void prepare(void) {
  setenv("RADV_FORCE_FAMILY", "navi10", false);
  setenv("RADV_DEBUG", "nocache", false);
  create_device(VK_DRIVER_ID_MESA_RADV, false, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                INFO(PhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
                     PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR));
  create_layout();
}

static uint32_t tested_executable(VkPipeline pipeline) {
  VkPipelineExecutablePropertiesKHR found[8];
  uint32_t count = COUNT(found);
  for (uint32_t i = 0; i < count; i++) found[i] = *INFO(PipelineExecutablePropertiesKHR, PIPELINE_EXECUTABLE_PROPERTIES_KHR);
  CHECK(DEVICE_FUNCTION(vkGetPipelineExecutablePropertiesKHR)(
      device, INFO(PipelineInfoKHR, PIPELINE_INFO_KHR, .pipeline = pipeline), &count, found));
  for (uint32_t i = 0; i < count; i++)
    if (found[i].stages & plan.stage) return i;
  die("finding the stage in its pipeline");
}

static void print_statistics(VkPipeline pipeline) {
  VkPipelineExecutableStatisticKHR found[64];
  uint32_t count = COUNT(found);
  for (uint32_t i = 0; i < count; i++) found[i] = *INFO(PipelineExecutableStatisticKHR, PIPELINE_EXECUTABLE_STATISTIC_KHR);
  CHECK(DEVICE_FUNCTION(vkGetPipelineExecutableStatisticsKHR)(
      device, INFO(PipelineExecutableInfoKHR, PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline,
                   .executableIndex = tested_executable(pipeline)), &count, found));
  for (uint32_t i = 0; i < count; i++)
    if (found[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
      printf("\t%s=%" PRIu64, found[i].name, found[i].value.u64);
}

static void measure(const char *path) {
  VkPipeline pipeline = create_pipeline(path, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
  if (!pipeline) {
    puts("the driver could not build a pipeline");
    return;
  }
  printf("ok");
  print_statistics(pipeline);
  putchar('\n');
  vkDestroyPipeline(device, pipeline, NULL);
}

// A module that takes longer than SECONDS ends the process with SIGALRM.
int main(int argc, char **argv) {
  int seconds = argc < 4 ? 0 : atoi(argv[1]);
  if (seconds < 1) {
    fprintf(stderr, "usage: %s SECONDS PLAN MODULE.spv...\n", argv[0]);
    return EXIT_SETUP;
  }
  alarm(seconds);
  read_plan(argv[2]);
  prepare();
  for (int i = 3; i < argc; i++) {
    alarm(seconds);
    measure(argv[i]);
    fflush(stdout);
  }
  _exit(0);
}
