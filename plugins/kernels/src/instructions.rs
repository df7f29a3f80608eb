//! Chooses vector instructions at run time.

/// Runs `work` with AVX2 and BMI2, where the processor has them. It must be inlined, and what it
/// calls too, to be compiled for each set of instructions.
#[inline(always)]
pub fn with_fastest_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "avx2,bmi2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[allow(unsafe_code)]
        // SAFETY: the processor has just been found to have these instructions.
        return unsafe { with_avx2(work) };
    }
    work()
}
