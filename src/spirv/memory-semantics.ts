// Groups of the bits of a memory-semantics operand (§3.2.24).
import { MemorySemantics } from "./enums.js";

export const ACQUIRES = MemorySemantics.Acquire | MemorySemantics.AcquireRelease;
export const RELEASES = MemorySemantics.Release | MemorySemantics.AcquireRelease;
export const ORDERS = ACQUIRES | RELEASES | MemorySemantics.SequentiallyConsistent;

/** The storage that every stage can order. */
export const SHARED_STORAGE =
  MemorySemantics.UniformMemory | MemorySemantics.WorkgroupMemory | MemorySemantics.ImageMemory;
/** Vulkan ignores the other storage bits. */
export const VULKAN_STORAGE = SHARED_STORAGE | MemorySemantics.OutputMemory;
