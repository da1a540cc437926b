from django.urls import path

from campaigns.accounts import account_views, host_views, sign_in_views

urlpatterns = [
    path("sign-in/", sign_in_views.sign_in, name="sign_in"),
    path("sign-out/", sign_in_views.sign_out, name="sign_out"),
    path("join/", sign_in_views.accept_invitation, name="join"),
    path("reset-password/", sign_in_views.reset_password, name="reset_password"),
    path("account/", account_views.edit_account, name="account"),
    path("account/device/", account_views.show_device_link, name="device_link"),
    path("account/sign-out/", account_views.sign_out_everywhere, name="sign_out_everywhere"),
    path("gms/", host_views.list_accounts, name="accounts"),
    path("gms/invitations/<int:invitation_id>/", host_views.show_invitation, name="invitation"),
    path("gms/invitations/<int:invitation_id>/withdraw/", host_views.withdraw_invitation, name="withdraw_invitation"),
    path("gms/<int:user_id>/password-link/", host_views.show_reset_link, name="reset_link"),
    path("gms/<int:user_id>/disable/", host_views.set_account_status, {"is_active": False}, name="disable_account"),
    path("gms/<int:user_id>/enable/", host_views.set_account_status, {"is_active": True}, name="enable_account"),
    path("gms/<int:user_id>/remove/", host_views.remove_account, name="remove_account"),
]
