//! The environment in which the tests, and the commands that they start, run.

use std::path::Path;

/// The layer prints any error or warning, and then ends the process with SIGTRAP. So no test can pass
/// that misuses Vulkan, whatever it looks at itself. The one exception is a swapchain of the wrong size,
/// which has had two names: X11 can resize a window at any moment, so no program can rule that out.
const LAYER_SETTINGS: &str = "\
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK
khronos_validation.report_flags = error,warn
khronos_validation.message_id_filter = VUID-VkSwapchainCreateInfoKHR-imageExtent-01274,VUID-VkSwapchainCreateInfoKHR-pNext-07781
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
";

pub fn has_validation_layer() -> bool {
    Path::new("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json").exists()
}

/// Keeps the tests out of the user's cache, and turns Vulkan's validation on where it is installed.
/// It must be called before any thread starts, and the folder must be kept until the tests end.
pub fn set_up() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    let mut variables = vec![("CELLWRIGHT_CACHE", scratch.path().join("cache"))];
    if has_validation_layer() {
        let settings = scratch.path().join("vk_layer_settings.txt");
        std::fs::write(&settings, LAYER_SETTINGS).unwrap();
        variables.push(("VK_LAYER_SETTINGS_PATH", settings));
        variables.push(("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation".into()));
    }
    for (name, value) in variables {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var(name, value) };
    }
    scratch
}
