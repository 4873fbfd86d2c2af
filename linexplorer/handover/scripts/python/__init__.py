"""Scripts for pandas and statsmodels, and for scikit-learn where there is a penalty."""
