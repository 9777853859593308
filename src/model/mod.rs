//! What a test is, apart from how its p is found: scores, labels and a statistic.

pub mod beta;
pub mod design;
pub mod fixed_point;
pub mod g2;
pub mod grades;
pub mod problem;
pub mod scores;
pub mod vocabulary;
