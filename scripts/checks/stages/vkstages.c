// Draws with whole graphics pipelines on lavapipe, Mesa's CPU Vulkan driver, and saves the pictures.
//
// Usage: vkstages WORD...   Each word adds to the scene or draws:
//   binding:SET:BINDING:TYPE   a descriptor, where TYPE is a VkDescriptorType for a buffer, a 2D image or a sampler
//   attribute:LOCATION         a vertex input of floats
//   stage:BIT:PATH             a module with the entry point "main", where BIT is a VkShaderStageFlagBits
//   draw:PATH                  draws with the stages since the last draw, and saves the floats of colour target 0
// Buffers, textures and attributes hold seeded floats between 0 and 1. Bindings must come before the first draw.
// Build: cc -O1 vkstages.c -o vkstages -lvulkan
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { SIDE = 64, VERTICES = 48, SETS = 4, MAX_BINDINGS = 64, LOCATIONS = 16, MAX_STAGES = 5, BYTES = 16 * SIDE * SIDE };

#define INFO(Type, TAG, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TAG, __VA_ARGS__})
#define CHECK(call) ((call) < 0 ? die(#call) : (void)0)

static const VkFormat FORMAT = VK_FORMAT_R32G32B32A32_SFLOAT;
static const VkBufferImageCopy WHOLE = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIDE, SIDE, 1}};

static VkDevice device;
static VkCommandBuffer commands;
static VkPipelineLayout layout;
static VkDescriptorSet sets[SETS];
static VkBuffer noise, picture;
static float *noise_floats, *picture_floats;
static VkImage target;
static VkImageView target_view;

static struct { unsigned set, binding, type; } bindings[MAX_BINDINGS];
static VkVertexInputAttributeDescription attributes[LOCATIONS];
static VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
static unsigned binding_count, attribute_count, stage_count;

static _Noreturn void die(const char *what) {
  fprintf(stderr, "error: %.60s failed\n", what);
  exit(2);
}

static void create_device(void) {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("LP_NUM_THREADS", "0", 0);
  setenv("GALLIVM_PERF", "nopt", 0);
  VkInstance instance;
  VkApplicationInfo *application = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
  CHECK(vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL, &instance));
  VkPhysicalDevice physical;
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
  if (count == 0) die("finding lavapipe");
  void *mesh = INFO(PhysicalDeviceMeshShaderFeaturesEXT, PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT);
  void *newest = INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = mesh);
  VkPhysicalDeviceFeatures2 *features = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = newest);
  vkGetPhysicalDeviceFeatures2(physical, features);
  VkDeviceQueueCreateInfo *queue = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
  CHECK(vkCreateDevice(physical, INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = queue, .enabledExtensionCount = 1,
                                      .ppEnabledExtensionNames = &(const char *){VK_EXT_MESH_SHADER_EXTENSION_NAME}), NULL, &device));
  VkCommandPool pool;
  CHECK(vkCreateCommandPool(device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                         .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT), NULL, &pool));
  CHECK(vkAllocateCommandBuffers(device, INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool,
                                              .commandBufferCount = 1), &commands));
}

// Lavapipe has one memory type, which is host-coherent.
static VkDeviceMemory allocate(VkDeviceSize size) {
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = size), NULL, &memory));
  return memory;
}

static float *create_buffer(VkBuffer *buffer) {
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  CHECK(vkCreateBuffer(device, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = BYTES, .usage = usage), NULL, buffer));
  VkDeviceMemory memory = allocate(BYTES);
  void *floats;
  CHECK(vkBindBufferMemory(device, *buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &floats));
  return floats;
}

// It stays in the general layout.
static VkImageView create_image(VkImage *image) {
  VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  CHECK(vkCreateImage(device, INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = FORMAT, .usage = usage,
                                   .extent = WHOLE.imageExtent, .mipLevels = 1, .arrayLayers = 1, .samples = 1), NULL, image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, *image, &needs);
  CHECK(vkBindImageMemory(device, *image, allocate(needs.size), 0));
  VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                       INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = *image,
                            .subresourceRange = all));
  VkImageView view;
  CHECK(vkCreateImageView(device, INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = *image, .format = FORMAT,
                                       .viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = all), NULL, &view));
  return view;
}

static void finish_work(void) {
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT), 0, NULL, 0, NULL);
}

static void create_layout(void) {
  VkDescriptorSetLayout set_layouts[SETS];
  VkDescriptorPoolSize sizes[MAX_BINDINGS];
  for (unsigned set = 0; set < SETS; set++) {
    VkDescriptorSetLayoutBinding own[MAX_BINDINGS];
    unsigned count = 0;
    for (unsigned i = 0; i < binding_count; i++) {
      sizes[i] = (VkDescriptorPoolSize){bindings[i].type, 1};
      if (bindings[i].set == set) own[count++] = (VkDescriptorSetLayoutBinding){bindings[i].binding, bindings[i].type, 1, VK_SHADER_STAGE_ALL};
    }
    CHECK(vkCreateDescriptorSetLayout(device, INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = count, .pBindings = own), NULL, &set_layouts[set]));
  }
  CHECK(vkCreatePipelineLayout(device, INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = SETS,
                                            .pSetLayouts = set_layouts), NULL, &layout));
  VkDescriptorPool pool;
  CHECK(vkCreateDescriptorPool(device, INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = SETS,
                                            .poolSizeCount = binding_count, .pPoolSizes = sizes), NULL, &pool));
  CHECK(vkAllocateDescriptorSets(device, INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                              .descriptorSetCount = SETS, .pSetLayouts = set_layouts), sets));
}

// Every buffer and every texture holds the same noise.
static void create_resources(void) {
  create_layout();
  noise_floats = create_buffer(&noise);
  picture_floats = create_buffer(&picture);
  srand48(1);
  for (unsigned i = 0; i < BYTES / sizeof(float); i++) noise_floats[i] = drand48();
  target_view = create_image(&target);
  VkImage texture;
  VkDescriptorImageInfo image = {.imageView = create_image(&texture), .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  vkCmdCopyBufferToImage(commands, noise, texture, VK_IMAGE_LAYOUT_GENERAL, 1, &WHOLE);
  finish_work();
  CHECK(vkCreateSampler(device, INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR,
                                     .minFilter = VK_FILTER_LINEAR), NULL, &image.sampler));
  for (unsigned i = 0; i < binding_count; i++)
    vkUpdateDescriptorSets(device, 1, INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = sets[bindings[i].set],
                                           .dstBinding = bindings[i].binding, .descriptorCount = 1, .descriptorType = bindings[i].type,
                                           .pImageInfo = &image, .pBufferInfo = &(VkDescriptorBufferInfo){noise, 0, BYTES}), 0, NULL);
}

static void add_stage(VkShaderStageFlagBits stage, const char *path) {
  static uint32_t code[1 << 20];
  FILE *file = fopen(path, "rb");
  if (!file || stage_count == MAX_STAGES) die("opening a module");
  size_t size = fread(code, 1, sizeof code, file);
  fclose(file);
  VkShaderModule module;
  CHECK(vkCreateShaderModule(device, INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code), NULL, &module));
  stages[stage_count++] = *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .module = module, .pName = "main");
}

// Triangles are not culled, tested or blended.
static VkPipeline create_pipeline(VkShaderStageFlags present) {
  VkPrimitiveTopology topology = present & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  VkGraphicsPipelineCreateInfo *info = INFO(
      GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .layout = layout, .stageCount = stage_count, .pStages = stages,
      .pNext = INFO(PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1, .pColorAttachmentFormats = &FORMAT),
      .pVertexInputState = INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .vertexBindingDescriptionCount = 1,
                                .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16 * LOCATIONS},
                                .vertexAttributeDescriptionCount = attribute_count, .pVertexAttributeDescriptions = attributes),
      .pInputAssemblyState = INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = topology),
      .pTessellationState = INFO(PipelineTessellationStateCreateInfo, PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3),
      .pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1,
                             .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .pScissors = &(VkRect2D){.extent = {SIDE, SIDE}}),
      .pRasterizationState = INFO(PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1,
                                  .depthClampEnable = VK_TRUE),
      .pMultisampleState = INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1),
      .pColorBlendState = INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                               .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}));
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
  return pipeline;
}

static void draw(const char *path) {
  VkShaderStageFlags present = 0;
  for (unsigned i = 0; i < stage_count; i++) present |= stages[i].stage;
  CHECK(vkBeginCommandBuffer(commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
  if (!layout) create_resources();
  VkRenderingAttachmentInfo *colour = INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = target_view,
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR);
  vkCmdBeginRendering(commands, INFO(RenderingInfo, RENDERING_INFO, .renderArea.extent = {SIDE, SIDE}, .layerCount = 1,
                                     .colorAttachmentCount = 1, .pColorAttachments = colour));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, create_pipeline(present));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, SETS, sets, 0, NULL);
  vkCmdBindVertexBuffers(commands, 0, 1, &noise, &(VkDeviceSize){0});
  if (present & VK_SHADER_STAGE_MESH_BIT_EXT)
    ((PFN_vkCmdDrawMeshTasksEXT)vkGetDeviceProcAddr(device, "vkCmdDrawMeshTasksEXT"))(commands, VERTICES / 3, 1, 1);
  else vkCmdDraw(commands, VERTICES, 1, 0, 0);
  vkCmdEndRendering(commands);
  finish_work();
  vkCmdCopyImageToBuffer(commands, target, VK_IMAGE_LAYOUT_GENERAL, picture, 1, &WHOLE);
  finish_work();
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  CHECK(vkQueueSubmit(queue, 1, INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(picture_floats, 1, BYTES, file) != BYTES || fclose(file)) die("writing a picture");
  stage_count = 0;
}

int main(int argc, char **argv) {
  create_device();
  for (int i = 1; i < argc; i++) {
    unsigned a, b, c;
    char *path;
    if (sscanf(argv[i], "binding:%u:%u:%u", &a, &b, &c) == 3 && a < SETS && binding_count < MAX_BINDINGS && !layout)
      bindings[binding_count].set = a, bindings[binding_count].binding = b, bindings[binding_count++].type = c;
    else if (sscanf(argv[i], "attribute:%u", &a) == 1 && a < LOCATIONS && attribute_count < LOCATIONS)
      attributes[attribute_count++] = (VkVertexInputAttributeDescription){a, 0, FORMAT, 16 * a};
    else if (sscanf(argv[i], "stage:%u:%m[^\n]", &a, &path) == 2) add_stage(a, path);
    else if (sscanf(argv[i], "draw:%m[^\n]", &path) == 1) draw(path);
    else die(argv[i]);
  }
  _exit(0);
}
